"""Writing the variables, the constraints and the search of a lowered problem."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, product
from math import prod
from operator import contains
from typing import Any, ClassVar, Self

from solvers.encodings.flatzinc.forms import Form
from solvers.encodings.flatzinc.predicates import ARITHMETIC, Predicate
from solvers.encodings.flatzinc.sizes import USUAL_LIMITS, Limits, check_listed
from solvers.encodings.flatzinc.spelling import array, identifiers, set_of
from solvers.encodings.task_orders import lower_with_orders
from solvers.expressions.domains import listed
from solvers.model import (
    AllDifferent,
    Branching,
    Clause,
    Constraint,
    Domain,
    Element,
    Goal,
    Linear,
    Literal,
    Max,
    Problem,
    Product,
    Table,
)
from solvers.model.lowering import Lowered

FLATZINC_LINEAGE = "flatzinc writer"
"""The lineage of every backend that is given this module's text."""
MOST_ROWS_TO_INVERT = 1000
"""Forbidden rows become a table of the others if there are at most this many in all."""
MOST_VALUES_TO_TRY = 100
"""The default search halves a wider domain, where it would otherwise try one value at a time."""
SUMS = {"==": "int_lin_eq", "<=": "int_lin_le", "!=": "int_lin_ne"}


@dataclass(frozen=True)
class Globals:
    """What a solver calls its global constraints, for which FlatZinc has no standard names.

    One that has no name here is written with standard constraints, which propagate less.
    """

    all_different: str | None = None
    table: str | None = None
    """It takes the variables, and the rows end to end."""
    predicates: Sequence[Predicate] = ()
    """Those for the other kinds."""
    limits: Limits = USUAL_LIMITS

    @property
    def primitives(self) -> frozenset[type]:
        kinds = {*FlatZinc.HANDLERS, *(predicate.form.kind for predicate in self.predicates)}
        return frozenset(kinds - (set() if self.all_different else {AllDifferent}))

    def lower(self, problem: Problem) -> Lowered:
        """Decompose each constraint that fits none of the predicates."""

        def does_not_fit(constraint: Constraint, domains: Sequence[Domain]) -> bool:
            if isinstance(constraint, Element) and not self.limits.survives_an_impossible_element:
                result = domains[constraint.result]  # If it is narrow, a table does as well.
                is_narrow = result[-1] - result[0] <= self.limits.narrow_span
                return is_narrow and constraint.is_of_numbers(domains)
            is_primitive = type(constraint) in FlatZinc.HANDLERS
            return not (is_primitive or self.fitting(constraint, domains))

        return lower_with_orders(problem, self.primitives, unless=does_not_fit)

    def fitting(
        self, constraint: Constraint, domains: Sequence[Domain]
    ) -> tuple[Predicate, Form[Any]] | None:
        """The first predicate that takes the constraint, and the form in which it does."""
        for predicate in self.predicates:
            if form := predicate.take(constraint, domains):
                return predicate, form
        return None


STANDARD = Globals(predicates=ARITHMETIC)


def to_flatzinc(problem: Problem, names: Iterable[str] = (), whole: Globals = STANDARD) -> str:
    """The problem with its objective and its advice. The output is `problem.reported`.

    `names` are those of the first variables, and are changed unless they fit `SAFE_NAME`.
    Raises `TooLarge`.
    """
    model = FlatZinc(whole.lower(problem).problem, names, whole)
    return model.text(model.solve_item(optimise=bool(problem.objective)))


class FlatZinc:
    """The variables and constraints of a lowered problem, to which any solve item can be added.

    A variable of 0 or 1 that stands in a literal is a Boolean. The variables that the writing adds
    have their values decided by the others, so they add no solutions.
    """

    output_annotation = "output_var"

    def __init__(
        self,
        problem: Problem,
        names: Iterable[str] = (),
        whole: Globals = STANDARD,
        domain_consistent: bool = True,
    ) -> None:
        check_listed(problem)
        self.problem, self._whole = problem, whole
        self._strength = " :: domain" * domain_consistent
        self._domains, self._booleans = problem.domains, _booleans(problem)
        self._names, self._prefix = identifiers(names, len(problem.domains))
        self.outputs = [self._names[variable] for variable in problem.reported]
        """The name of each reported variable."""
        self._variables: list[str] = []
        self._constraints: list[str] = []
        self._defined: dict[str, str] = {}
        self._declarations: dict[str, str] = {}
        reported = set(problem.reported)
        for variable, name in enumerate(self._names):
            kind = "bool" if variable in self._booleans else set_of(self._domains[variable])
            role = self.output_annotation if variable in reported else "var_is_introduced"
            self._variables.append(f"var {kind}: {name} :: {role};")
        for constraint in problem.constraints:
            if handler := self.HANDLERS.get(type(constraint)):
                handler(self, constraint)
            else:
                self._global(constraint)

    def header(self) -> list[str]:
        parameters = {
            self._whole.all_different: "array [int] of var int: x",
            self._whole.table: "array [int] of var int: x, array [int] of int: t",
        }
        return [f"predicate {name}({each});" for name, each in parameters.items() if name]

    def text(self, solve_item: str) -> str:
        declarations = *self.header(), *filter(None, self._declarations.values())
        return "\n".join([*declarations, *self._variables, *self._constraints, solve_item, ""])

    def without(self, solutions: Iterable[Sequence[int]]) -> Self:
        """A copy that forbids the shown values of each of these solutions."""
        twin = copy(self)
        twin._variables, twin._constraints = self._variables.copy(), self._constraints.copy()
        twin._defined = self._defined.copy()
        for solution in solutions:
            twin.clause(~Literal(v, solution[v]) for v in range(self.problem.shown))
        return twin

    def solve_item(self, optimise: bool = False, counting: bool = False) -> str:
        """Follow the problem's advice, then the weighted degrees, and fix the objective last.

        Branching on hidden variables helps, but then a solver lists every way to fill them. So a
        search that is `counting` leaves them out.
        """
        problem, objective = self.problem, self.problem.objective
        searched = range(problem.shown if counting else len(problem.domains))
        phases = [self._as_it_can_follow(each, searched) for each in problem.branching]
        placed = {v for each in phases for v in each.variables}
        placed.update(objective.scope if objective and optimise else ())
        rest = [variable for variable in searched if variable not in placed]
        phases.append(self._lowest_first(rest, in_order=False))
        if not (objective and optimise):
            return f"solve{self._search(phases)} satisfy;"
        name = self._integer(objective.variable)
        if objective.goal is Goal.MINIMISE:
            last, goal = Branching(objective.scope, value="indomain_split"), "minimize"
        else:
            last, goal = Branching(objective.scope, value="indomain_reverse_split"), "maximize"
        return f"solve{self._search([*phases, last])} {goal} {name};"

    def solve_item_in_order(self) -> str:
        """The first solution is the smallest, if the solver follows search annotations."""
        phase = self._lowest_first(range(self.problem.shown), in_order=True)
        return f"solve{self._search([phase])} satisfy;"

    def _as_it_can_follow(self, advice: Branching, searched: range) -> Branching:
        variables = [v for v in advice.variables if v in searched]
        span = max((self._domains[v][-1] - self._domains[v][0] for v in variables), default=0)
        if advice.value == "indomain_median" and span > self._whole.limits.narrow_span:
            return Branching(variables, advice.choose, "indomain_split")
        return Branching(variables, advice.choose, advice.value)

    def _lowest_first(self, variables: Sequence[int], in_order: bool) -> Branching:
        wide = any(len(self._domains[variable]) > MOST_VALUES_TO_TRY for variable in variables)
        return Branching(
            variables,
            "input_order" if in_order else "dom_w_deg",
            "indomain_split" if wide else "indomain_min",
        )

    def _search(self, phases: Iterable[Branching]) -> str:
        searches = []
        for phase in phases:
            free = [variable for variable in phase.variables if len(self._domains[variable]) > 1]
            if self._booleans.issuperset(free):
                kind, steps = "bool", [[self._names[variable] for variable in free]]
            else:
                kind, steps = "int", self._steps(free, phase)
            for names in filter(None, steps):
                searches.append(
                    f"{kind}_search({array(names)},{phase.choose},{phase.value},complete)"
                )
        if len(searches) > 1:
            return f" :: seq_search({array(searches)})"
        return "".join(f" :: {search}" for search in searches)

    def _steps(self, variables: Sequence[int], phase: Branching) -> list[list[str]]:
        """The lists of integers to branch on, one after another.

        To split a domain of three or more values, Gecode 6.2 adds its ends in 32 bits, and never
        ends if that overflows. So a huge variable waits until its half is fixed.
        """
        names = list(map(self._integer, variables))
        if not phase.value.endswith("_split"):
            return [names]
        halves = list(map(self._half_if_huge, variables))
        if phase.choose == "input_order":
            return [list(dict.fromkeys(chain.from_iterable(zip(halves, names, strict=True))))]
        return [halves, [name for name, half in zip(names, halves, strict=True) if name != half]]

    def _half_if_huge(self, variable: int) -> str:
        name, domain = self._integer(variable), self._domains[variable]
        if max(-domain[0], domain[-1]) < 2**30:
            return name
        bounds = f"{domain[0] // 2}..{domain[-1] // 2}"
        half = self.define(bounds, f"int_lin_le([2,-1],[{{}},{name}],0)")
        self.post(f"int_lin_le([-2,1],[{half},{name}],1)")
        return half

    # Constraints.

    def _all_different(self, group: AllDifferent) -> None:
        if len(group.variables) > 1:
            terms = array(self._shifted(*term) for term in group.terms)
            self.post(f"{self._whole.all_different}({terms}){self._strength_of(group)}")

    def _strength_of(self, group: AllDifferent) -> str:
        ends = [self._domains[v][end] + offset for v, offset in group.terms for end in (0, -1)]
        return self._strength if max(ends) - min(ends) <= self._whole.limits.narrow_span else ""

    def _max(self, greatest: Max) -> None:
        result = self._integer(greatest.result)
        if self._whole.limits.has_maximum:
            self.post(f"array_int_maximum({result},{self._integers(greatest.variables)})")
            return
        ends = [self._domains[variable][end] for variable in greatest.variables for end in (0, -1)]
        so_far, *others = map(self._integer, greatest.variables)
        for each in others:
            so_far = self.define(f"{min(ends)}..{max(ends)}", f"int_max({so_far},{each},{{}})")
        self.post(f"int_eq({result},{so_far})")

    def _product(self, times: Product) -> None:
        arguments = map(self._integer, (times.left, times.right, times.result))
        self.post(f"int_times({','.join(arguments)})")

    def clause(
        self, literals: Iterable[Literal], also: Iterable[str] = (), also_not: Iterable[str] = ()
    ) -> None:
        """One of the literals holds, or a Boolean of `also` is true, or one of `also_not` false."""
        true, false = list(also), list(also_not)
        for variable, value, equal in literals:
            domain = self._domains[variable]
            if variable in self._booleans and value in (0, 1):
                (true if equal == value else false).append(self._names[variable])
            elif len(domain) > 1 and value in domain:
                has_it = self._truth_of("int_eq", f"{self._names[variable]},{value}")
                (true if equal else false).append(has_it)
            elif (value in domain) == equal:
                return
        self.post(
            f"bool_clause({array(true)},{array(false)})" if true or false else "bool_eq(false,true)"
        )

    def _linear(self, linear: Linear) -> None:
        unless = [~literal for literal in linear.only_if]
        if not linear.variables:
            if not linear.accepts(0):
                self.clause(unless)
            return
        name, variables = SUMS[linear.relation], self._integers(linear.variables)
        arguments = f"{array(map(str, linear.weights))},{variables},{linear.total}"
        if linear.weights == (1, -1) and linear.total == 0:
            name, arguments = name.replace("_lin", ""), variables[1:-1]
        if unless and name == "int_lin_ne":  # Gecode 6.2 gets int_lin_ne_reif wrong on Booleans.
            self.clause(unless, also_not=[self._truth_of("int_lin_eq", arguments)])
        elif unless:
            self.clause(unless, also=[self._truth_of(name, arguments)])
        else:
            self.post(f"{name}({arguments})")

    def _table(self, table: Table) -> None:
        domains = [self._domains[variable] for variable in table.variables]
        rows = [row for row in dict.fromkeys(table.rows) if all(map(contains, domains, row))]
        if not table.allowed:
            if prod(map(len, domains)) > max(MOST_ROWS_TO_INVERT, 2 * len(rows)):
                for row in rows:
                    self.clause(~Literal(*each) for each in zip(table.variables, row, strict=True))
                return
            rows = sorted(set(product(*domains)).difference(rows))
        if not rows:
            self.clause(())
        elif self._whole.table:
            entries = array(map(str, chain.from_iterable(rows)))
            self.post(f"{self._whole.table}({self._integers(table.variables)},{entries})")
        else:
            chosen_row = self._new(f"1..{len(rows)}")
            for variable, column in zip(table.variables, zip(*rows, strict=True), strict=True):
                entries = array(map(str, column))
                self.post(f"array_int_element({chosen_row},{entries},{self._integer(variable)})")

    def _element(self, element: Element) -> None:
        if not element.items:
            self.clause(())
            return
        index = self._shifted(element.index, 1 - element.first)
        result = self._integer(element.result)
        if not element.is_of_numbers(self._domains):
            self.post(f"array_var_int_element({index},{self._integers(element.items)},{result})")
            return
        numbers = [self._domains[item][0] for item in element.items]
        call = f"array_int_element({index},{array(map(str, numbers))},{{}})"
        if self._whole.limits.survives_an_impossible_element:
            self.post(call.format(result))
            return
        picked = self.define(set_of(listed(numbers)), call)  # It can take every one of them.
        self.post(f"int_le({picked},{result})")  # MiniZinc would merge the two at an `int_eq`.
        self.post(f"int_le({result},{picked})")

    def _global(self, constraint: Constraint) -> None:
        if not (fitting := self._whole.fitting(constraint, self._domains)):
            raise KeyError(type(constraint))
        predicate, form = fitting
        self._declarations[predicate.name] = predicate.declaration
        for arguments in form.calls(self):
            listed = ",".join(str(arguments[name]) for name in predicate.parameters)
            self.post(f"{predicate.name}({listed})")

    HANDLERS: ClassVar[dict[type, Callable[[Any, Any], None]]] = {
        AllDifferent: _all_different,
        Clause: lambda self, clause: self.clause(clause.literals),
        Element: _element,
        Linear: _linear,
        Max: _max,
        Product: _product,
        Table: _table,
    }

    def post(self, call: str) -> None:
        self._constraints.append(f"constraint {call};")

    # The arguments of global constraints.

    def term(self, variable: int, offset: int = 0) -> str:
        """A variable plus an offset. If it is fixed, that is a number."""
        domain = self._domains[variable]
        return str(domain[0] + offset) if len(domain) == 1 else self._shifted(variable, offset)

    def terms(self, variables: Iterable[int]) -> str:
        return array(map(self.term, variables))

    def confine(self, variable: int, low: int, high: int) -> None:
        if self._domains[variable][0] < low:
            self.post(f"int_le({low},{self.term(variable)})")
        if self._domains[variable][-1] > high:
            self.post(f"int_le({self.term(variable)},{high})")

    def indices(self, variables: Sequence[int], first: int, count: int, new_first: int) -> str:
        """Variables that must each pick one of `count` things, renumbered from `new_first`."""
        for variable in variables:
            self.confine(variable, first, first + count - 1)
        return array(self.term(variable, new_first - first) for variable in variables)

    def between(self, least: int, most: int, highest: int) -> str:
        """An amount from 0 to `highest`, which must lie between two variables."""
        if least == most:
            self.confine(most, 0, highest)
            return self.term(most)
        amount = self._new(f"0..{highest}")
        self.post(f"int_le({self.term(least)},{amount})")
        self.post(f"int_le({amount},{self.term(most)})")
        return amount

    def none_is_zero(self, variables: Sequence[int]) -> str:
        """A Boolean that says so."""
        truths = [
            self._names[v] if v in self._booleans else self._truth_of("int_ne", f"{self.term(v)},0")
            for v in variables
        ]
        if len(truths) > 1:
            return self.define("bool", f"array_bool_and({array(truths)},{{}})")
        return truths[0] if truths else "true"

    def indicator(self, variables: Sequence[int]) -> str:
        """The same as an integer."""
        truth = self.none_is_zero(variables)
        return self.define("0..1", f"bool2int({truth},{{}})") if variables else "1"

    # Variables that the writing adds.

    def _new(self, kind: str) -> str:
        name = f"{self._prefix}{len(self._variables)}"
        self._variables.append(f"var {kind}: {name} :: var_is_introduced;")
        return name

    def define(self, kind: str, call: str) -> str:
        """The variable that `call` defines, where {} stands for it. It is made only once."""
        if call not in self._defined:
            self._defined[call] = self._new(kind)
            self.post(call.format(self._defined[call]))
        return self._defined[call]

    def _truth_of(self, predicate: str, arguments: str) -> str:
        return self.define("bool", f"{predicate}_reif({arguments},{{}})")

    def _integer(self, variable: int) -> str:
        name = self._names[variable]
        is_boolean = variable in self._booleans
        return self.define("0..1", f"bool2int({name},{{}})") if is_boolean else name

    def _integers(self, variables: Iterable[int]) -> str:
        return array(map(self._integer, variables))

    def _shifted(self, variable: int, offset: int) -> str:
        """Without the annotation, a hole in one domain would not reach the other."""
        name, domain = self._integer(variable), self._domains[variable]
        if not offset:
            return name
        bounds = f"{domain[0] + offset}..{domain[-1] + offset}"
        return self.define(bounds, f"int_lin_eq([1,-1],[{{}},{name}],{offset}) :: domain")


def _booleans(problem: Problem) -> set[int]:
    in_literals = set[int]()
    for constraint in problem.constraints:
        if isinstance(constraint, Clause | Linear):
            literals = constraint.literals if isinstance(constraint, Clause) else constraint.only_if
            in_literals.update([literal.variable for literal in literals])
    return {
        v
        for v in in_literals
        if len(problem.domains[v]) == 2 and set_of(problem.domains[v]) == "0..1"
    }
