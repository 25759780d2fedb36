"""Drawing random models: small ones that brute force judges, and larger ones round a solution."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count, product
from math import prod
from random import Random

from harness.checking.languages.flatzinc.model import (
    STRENGTHS,
    TRUTHS,
    Argument,
    Call,
    Model,
    Search,
    Term,
    Values,
    Variable,
    as_values,
    ascending,
    variable_name,
)
from harness.checking.languages.flatzinc.predicates import PREDICATES, Parameter, Predicate, Shape
from harness.checking.languages.language import read
from solvers.families.expression_instance import ExpressionInstance
from solvers.stating import LARGEST_NUMBER

MOST_ASSIGNMENTS = 400
"""Brute force is through so many in about the time that a program takes to start."""
LIMITS = (2**15, 46_341, 2**16, 2**24, 2**30, LARGEST_NUMBER)
"""Where short integers, squares, floats and sums of two overflow, and where our numbers end."""
VARIABLE_CHOICES = [
    "input_order",
    "first_fail",
    "anti_first_fail",
    "smallest",
    "largest",
    "occurrence",
    "most_constrained",
    "max_regret",
    "dom_w_deg",
]
VALUE_CHOICES = {
    "int": [
        "indomain_min",
        "indomain_max",
        "indomain_middle",
        "indomain_median",
        "indomain",
        "indomain_random",
        "indomain_split",
        "indomain_reverse_split",
        "indomain_interval",
    ],
    **{kind: ["indomain_min", "indomain_max"] for kind in ("bool", "set")},
}
SIGNS = range(-3, 4), range(1, 4), range(-3, 0)
FEW_TRIES, TRIES = 4, 30


class Quirk(Enum):
    """Each model has a few of these, and has them often, since many bugs need one twice."""

    REPEATS = auto()
    CONSTANTS = auto()
    CONSTANT_SIZES = auto()
    FIXED_VARIABLES = auto()
    ALIASES = auto()
    BOOLEANS_AS_INTEGERS = auto()
    NEGATIVES = auto()
    ZEROS = auto()
    EQUAL_NUMBERS = auto()
    HOLES = auto()
    SHORT_ARRAYS = auto()
    LARGE_NUMBERS = auto()
    STRENGTHS = auto()
    NAMED_ARRAYS = auto()
    HIDDEN_VARIABLES = auto()
    SEARCH = auto()
    OBJECTIVE = auto()


CHANCES = dict.fromkeys(Quirk, 0.1) | {
    **dict.fromkeys((Quirk.REPEATS, Quirk.NEGATIVES, Quirk.CONSTANT_SIZES), 0.5),
    **dict.fromkeys((Quirk.CONSTANTS, Quirk.ZEROS, Quirk.HOLES, Quirk.EQUAL_NUMBERS), 0.3),
    **dict.fromkeys((Quirk.BOOLEANS_AS_INTEGERS, Quirk.SHORT_ARRAYS, Quirk.STRENGTHS), 0.2),
    Quirk.HIDDEN_VARIABLES: 0.02,  # An engine must find their values, which is slow.
}


def plain_model(predicate: Predicate) -> Model:
    """One call with nothing unusual in it, the same each time."""
    random = Random(predicate.name)
    while True:
        drawing = Drawing(random, quirks=(), lengths=[2])
        drawing.add(predicate)
        drawing.narrow()
        if (model := drawing.model()).is_legal():
            return model


def arithmetic_models(predicate: Predicate) -> Iterator[Model]:
    """For a call on integers: each way to repeat its variables, on numbers of each sign."""
    places = range(len(predicate.parameters))
    for values, numbers in product(SIGNS, product(places[::-1], repeat=len(places))):
        distinct = list(dict.fromkeys(numbers))
        if distinct == list(range(len(distinct))):  # The other orders only rename the variables.
            names = [variable_name("int", number + 1) for number in distinct]
            call = Call(predicate, tuple(names[number] for number in numbers))
            yield Model(tuple(Variable(name, "int", values) for name in names), (call,))


def objective_models() -> Iterator[Model]:
    """Each goal, on numbers of each sign."""
    name = variable_name("int", 1)
    for goal, values in product(("minimize", "maximize"), SIGNS):
        yield Model((Variable(name, "int", values),), (), goal=goal, objective=name)


def small_model(random: Random, predicates: Sequence[Predicate]) -> Model:
    """A legal model that calls each predicate, or only the first if the rest need too much room."""
    for attempt in count():
        drawing = Drawing(random, _quirks(random), lengths=[2, 2, 3, 3, 4])
        for predicate in predicates if attempt < FEW_TRIES else predicates[:1]:
            drawing.add(predicate)
        drawing.narrow()
        if (model := drawing.model()).assignments <= 3 * MOST_ASSIGNMENTS and model.is_legal():
            break
    return model


def planted_model(random: Random, predicates: Sequence[Predicate]) -> tuple[Model, dict[str, int]]:
    """Many calls, and a solution. A call stays only if the solution fits it."""
    drawing = Drawing(random, _quirks(random) - {Quirk.HIDDEN_VARIABLES}, lengths=[2, 3, 4, 5, 6])
    solution = dict[str, int]()
    for _ in range(random.randint(8, 30)):
        before = dict(drawing.variables), list(drawing.calls)
        drawing.sharing = min(0.9, len(drawing.variables) / 10)
        drawing.add(random.choice(predicates))
        latest = Model(tuple(drawing.variables.values()), tuple(drawing.calls[len(before[1]) :]))
        if extended := _extended(solution, latest, random):
            solution = extended
        else:
            drawing.variables, drawing.calls = before
    return drawing.model(), solution


def _quirks(random: Random) -> set[Quirk]:
    return {quirk for quirk, chance in CHANCES.items() if random.random() < chance}


def _extended(solution: Mapping[str, int], model: Model, random: Random) -> dict[str, int] | None:
    """Try random values for the variables that are new."""
    if not model.is_legal():
        return None
    instance = read(model.text(), "fzn")
    assert isinstance(instance, ExpressionInstance)
    options = [[solution[n]] if n in solution else d for n, d in instance.domains.items()]
    for _ in range(min(TRIES, 2 * prod(map(len, options)))):
        if instance.is_solution(values := [random.choice(each) for each in options]):
            return dict(zip(instance.domains, values, strict=True))
    return None


class Drawing:
    """A model that is being drawn. It may come out illegal."""

    def __init__(self, random: Random, quirks: Collection[Quirk], lengths: Sequence[int]) -> None:
        self._random, self._quirks, self._lengths = random, quirks, lengths
        self._limit = random.choice(LIMITS)
        self.variables: dict[str, Variable] = {}
        self.calls: list[Call] = []
        self.sharing = 0.6
        """The chance that a call takes a variable from an earlier one, where it can."""
        self._in_call: list[str] = []

    def add(self, predicate: Predicate) -> None:
        shape, self._in_call = self._shape(predicate), []
        arguments = tuple(self._argument(each, shape) for each in predicate.parameters)
        strength = self._random.choice(STRENGTHS) if self._has(Quirk.STRENGTHS, 0.8) else ""
        self.calls.append(Call(predicate, arguments, strength))

    def narrow(self) -> None:
        """Take values from the widest domains, until brute force is quick or none can go."""
        while prod(each.choices for each in self.variables.values()) > MOST_ASSIGNMENTS:
            widest = max(self.variables.values(), key=lambda variable: variable.choices)
            if widest.choices <= 2:
                return
            numbers = ascending(widest.values or range(0))
            kept = self._random.choice([numbers[1:], numbers[:-1]])
            self.variables[widest.name] = widest._replace(values=as_values(kept))

    def model(self) -> Model:
        random = self._random
        if not self.variables:  # A program prints nothing of a solution that has no variable.
            self._declare("bool", None)
        variables = [
            variable._replace(is_shown=False) if self._has(Quirk.HIDDEN_VARIABLES) else variable
            for variable in self.variables.values()
        ]
        has_arrays = any(each.axes for call in self.calls for each in call.predicate.parameters)
        names_arrays = has_arrays and Quirk.NAMED_ARRAYS in self._quirks
        model = Model(tuple(variables), tuple(self.calls), names_arrays=names_arrays)
        if Quirk.SEARCH in self._quirks:
            searched = random.choices(variables, k=random.randint(1, 2))
            model = replace(model, searches=tuple(self._search(each.kind) for each in searched))
        if Quirk.OBJECTIVE in self._quirks and (names := self._names("int")):
            goal = random.choice(["minimize", "maximize"])
            model = replace(model, goal=goal, objective=random.choice(names))
        return model

    def _has(self, quirk: Quirk, chance: float = 0.4) -> bool:
        return quirk in self._quirks and self._random.random() < chance

    def _names(self, kind: str) -> list[str]:
        return [each.name for each in self.variables.values() if each.kind == kind]

    def _search(self, kind: str) -> Search:
        random, names = self._random, self._names(kind)
        choices = VARIABLE_CHOICES[:1] if kind == "set" else VARIABLE_CHOICES
        terms = tuple(random.sample(names, random.randint(1, len(names))))
        return Search(kind, terms, random.choice(choices), random.choice(VALUE_CHOICES[kind]))

    def _shape(self, predicate: Predicate) -> Shape:
        random, lengths = self._random, []
        for axis in "nmk":
            fewest = max(each.fewest * (axis in each.axes) for each in predicate.parameters)
            usual = random.choice([0, 1] if self._has(Quirk.SHORT_ARRAYS, 0.7) else self._lengths)
            lengths.append(max(fewest, usual))
        n, m, k = lengths
        return Shape(n, m, k, first=random.choice([0, 1, 1, 3]) if self._quirks else 1)

    def _argument(self, parameter: Parameter, shape: Shape) -> Argument:
        usual = parameter.usual(shape) if parameter.usual else None
        if not parameter.axes:
            return self._term(parameter, usual)
        length = prod(getattr(shape, axis) for axis in parameter.axes)
        if parameter.is_distinct:
            lowest = self._number(parameter, None) - 1 if self._quirks else 1
            return tuple(self._random.sample(range(lowest, lowest + length + 1), length))
        if not parameter.is_variable and self._has(Quirk.EQUAL_NUMBERS, 0.8):
            return (self._term(parameter, usual),) * length  # Solvers have special code for these.
        return tuple(self._term(parameter, usual) for _ in range(length))

    def _term(self, parameter: Parameter, usual: range | None) -> Term:
        if parameter.is_mostly_constant:
            is_constant = not self._quirks or self._random.random() < 0.6
        else:
            is_constant = parameter.least is not None and Quirk.CONSTANT_SIZES in self._quirks
        if is_constant or not parameter.is_variable or self._has(Quirk.CONSTANTS):
            return self._constant(parameter, usual)
        fitting = [
            name
            for name in self._names(parameter.kind)
            if parameter.least is None or min(self.variables[name].values or ()) >= parameter.least
        ]
        own = [name for name in fitting if name in self._in_call]
        others = [name for name in fitting if name not in own]
        if own and self._has(Quirk.REPEATS, 0.5):
            name = self._random.choice(own)
        elif others and self.calls and self._random.random() < self.sharing:
            name = self._random.choice(others)
        else:
            known = len(self.variables)
            name = self._new_variable(parameter, usual, fitting)
            self._in_call += list(self.variables)[known:]
        return name

    def _constant(self, parameter: Parameter, usual: range | None) -> Term:
        if parameter.kind == "bool":
            return self._random.choice(TRUTHS)
        if parameter.kind == "int":
            return self._number(parameter, usual)
        if parameter.is_whole and usual:
            return usual
        members = ascending(self._members() if usual is None else usual)
        kept = [each for each in members if self._random.random() < 0.6]
        return as_values(() if self._has(Quirk.ZEROS) else kept or members[:1])

    def _new_variable(self, parameter: Parameter, usual: range | None, fitting: list[str]) -> str:
        kind = parameter.kind
        if fitting and self._has(Quirk.ALIASES):
            other = self.variables[self._random.choice(fitting)]
            return self._declare(kind, other.values, other.name)
        if kind != "int":
            values = self._members() if kind == "set" else None
            is_fixed = self._has(Quirk.FIXED_VARIABLES)
            return self._declare(kind, values, self._fixed_to(values) if is_fixed else None)
        if not parameter.least and self._has(Quirk.BOOLEANS_AS_INTEGERS, 0.8):
            boolean, name = self._declare("bool", None), self._declare("int", range(2))
            self.calls.append(Call(PREDICATES["bool2int", 2], (boolean, name)))
            return name
        values = self._domain(parameter, usual)
        if not self._has(Quirk.FIXED_VARIABLES):
            return self._declare(kind, values)
        value = self._random.choice(ascending(values))
        if self._random.random() < 0.5:
            return self._declare(kind, values, value)
        return self._declare(kind, as_values([value]))

    def _fixed_to(self, members: Values | None) -> Term:
        if members is None:
            return self._random.choice(TRUTHS)
        return as_values(each for each in ascending(members) if self._random.random() < 0.5)

    def _declare(self, kind: str, values: Values | None, value: Term | None = None) -> str:
        name = variable_name(kind, len(self._names(kind)) + 1)
        self.variables[name] = Variable(name, kind, values, value)
        return name

    def _number(self, parameter: Parameter, usual: range | None) -> int:
        random = self._random
        if parameter.noun and not parameter.least and self._has(Quirk.ZEROS):
            return 0
        if usual is not None:
            return random.choice(usual or [1])
        number = random.randint(1 if parameter.noun else 0, 3)
        if self._has(Quirk.LARGE_NUMBERS):
            number = self._limit - number
        return -number if self._has(Quirk.NEGATIVES) else number

    def _domain(self, parameter: Parameter, usual: range | None) -> Values:
        random = self._random
        if not self._quirks:
            return range(bool(parameter.noun), 4) if usual is None else usual
        if usual is None:
            width, inside = random.randint(2, 7), self._number(parameter, None)
            low = inside - random.randrange(width)
            low = max(low, -LARGEST_NUMBER if Quirk.NEGATIVES in self._quirks else 0)
            high = min(low + width - 1, LARGEST_NUMBER)
        else:
            low = usual.start - self._has(Quirk.ZEROS, 0.6) - 2 * self._has(Quirk.NEGATIVES, 0.2)
            low = low if parameter.least is None else max(low, parameter.least)
            high = max(low + 1, usual.stop - random.choice([0, 1, 1, 1]))
        return self._with_holes(range(low, high + 1))

    def _members(self) -> Values:
        low = (
            -self._random.randint(1, 2)
            if self._has(Quirk.NEGATIVES)
            else self._random.randint(0, 2)
        )
        return self._with_holes(range(low, low + self._random.randint(2, 4)))

    def _with_holes(self, values: range) -> Values:
        ends = values[0], values[-1]
        return as_values(each for each in values if each in ends or not self._has(Quirk.HOLES, 0.5))
