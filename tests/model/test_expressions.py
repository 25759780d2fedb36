"""Every operator's lowering is held to its evaluation, by going through all values."""

import json
from random import Random

import pytest
from enumerating import PRIMITIVES, by_evaluation, by_lowering

import solvers
from solvers.expressions import DEEPEST
from solvers.expressions.domains import as_runs
from solvers.expressions.language import OPERATORS, Function, Kind
from solvers.expressions.writing import Shared
from solvers.families import Cpmpy
from solvers.model import AllDifferent, Element, Linear, Max, TooLarge
from solvers.model.lowering import lower

A, B, C, D = VARIABLES = [("var", n) for n in range(4)]
DOMAINS = [
    (0, 1),
    (0, 1),
    (0, 1, 2),
    (0, 1, 2),
    (-2, -1, 0, 1),
    (-3, 0, 2),
    (1, 2, 3),
    (2,),
    (0, 40),
]
INNER = ["add", "sub", "neg", "mul", "div", "mod", "abs", "if", "element", "eq", "lt", "or", "in"]


def stated(domains, *constraints, **fields):
    labelled = [(f"constraint {n}", each) for n, each in enumerate(constraints, 1)]
    return Cpmpy(
        ["a", "b", "c", "d"][: len(domains)], list(map(as_runs, domains)), labelled, **fields
    )


def operation(name, random, depth):
    length, width = random.choice([0, 1, 2, 2, 3, 3, 3, 4]), random.choice([1, 2])

    def term():
        if depth and random.random() < 0.3:
            return operation(random.choice(INNER), random, depth - 1)
        return random.choice(VARIABLES) if random.random() < 0.8 else random.randint(-1, 3)

    def numbers(count, choices=(-1, 0, 0, 1, 1, 2)):
        return tuple(random.choices(choices, k=count))

    def argument(kind):
        match kind:
            case Kind.TERM | Kind.CONDITION:
                return term()
            case Kind.TERMS | Kind.CONDITIONS:
                return tuple(term() for _ in range(length))
            case Kind.MATRIX:
                return tuple(tuple(term() for _ in range(width)) for _ in range(length))
            case Kind.NUMBER:
                return random.randint(0, 1)
            case Kind.NUMBERS:
                return numbers(
                    length
                    if name in ("sum", "cardinality", "bin_packing")
                    else random.randint(0, 2)
                )
            case Kind.RUNS:
                return as_runs(sorted(random.sample(range(-3, 7), random.randint(0, 8))))
            case Kind.ROWS if name == "regular":
                return tuple(numbers(3, (0, 1, 2)) for _ in range(12))
            case Kind.ROWS:
                return tuple(numbers(width) for _ in range(random.randint(0, 2)))
        choices = random.choice([(0, 1, 2), (0, 1, 2, None)])
        return tuple(numbers(length, choices) for _ in range(random.randint(0, 6)))

    return (name, *map(argument, OPERATORS[name].takes))


def uses(name, random):
    """The constraints and the objective of some models, which use an operator in each way."""
    made, other = operation(name, random, 2), operation(random.choice(INNER), random, 1)
    yield [("eq", D, made) if isinstance(OPERATORS[name], Function) else made], None
    yield [other, made], None
    yield [("not", made)], None
    yield [("iff", D, made), ("or", (made, other))], None
    yield [("eq", made, D), other], made
    yield [("or", (other, made, ("gt", A, B)))], other
    yield [], made


def hold_to_evaluation(name, seeds):
    for seed in seeds:
        random = Random(f"{name} {seed}")
        for constraints, objective in uses(name, random):
            domains = random.choices(DOMAINS, k=4)
            aim = None if objective is None else ("minimise", objective)
            instance = stated(domains, *constraints, aim=aim)
            try:
                if max(map(len, lower(instance.problem, PRIMITIVES).problem.domains)) > 200:
                    continue
            except TooLarge:
                assert name == "pow"
                continue
            assert by_lowering(instance) == by_evaluation(instance), instance.arguments


@pytest.mark.parametrize("name", OPERATORS)
def test_lowering_allows_just_what_evaluation_does(name):
    hold_to_evaluation(name, range(2))


@pytest.mark.slow
@pytest.mark.parametrize("name", OPERATORS)
def test_lowering_allows_just_what_evaluation_does_at_length(name):
    hold_to_evaluation(name, range(2, 30))


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("reified", [False, True])
def test_circuits_are_counted(size, reified):
    circuit = ("circuit", VARIABLES[:size])
    instance = stated([range(size)] * size, ("iff", 1, circuit) if reified else circuit)
    assert len(by_evaluation(instance)) == {2: 1, 3: 5, 4: 20}[size]
    assert by_lowering(instance) == by_evaluation(instance)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (("div", -7, 2), -3),
        (("mod", -7, 2), -1),
        (("mod", 7, -2), 1),
        (("pow", 2, -1), 0),
        (("pow", 0, 0), 1),
        (("eq", ("div", 1, 0), 0), 0),
        (("ne", ("div", 1, 0), 0), 0),
        (("not", ("eq", ("element", (4, 5), 3, 1), 4)), 1),
        (("if", 1, 5, ("mod", 1, 0)), 5),
    ],
)
def test_rounding_and_partial_functions(expression, value):
    instance = stated([(0,)], aim=("maximise", expression))
    assert by_evaluation(instance) == by_lowering(instance) == {(0, value)}


@pytest.mark.parametrize(
    ("constraints", "kinds", "hidden"),
    [
        ([("le", ("sub", ("add", (A, ("mul", 2, B))), ("neg", C)), 9)], [Linear], 0),
        ([("eq", A, ("max", (B, C)))], [Max], 0),
        ([("eq", ("element", (B, C), D, 0), A)], [Element], 0),
        ([("iff", D, ("lt", A, B))], [Linear, Linear], 0),
        ([("implies", D, ("lt", A, B))], [Linear], 0),
        ([("alldifferent", (A, ("add", (B, 1)), C))], [AllDifferent], 0),
        ([("ne", ("max", (A, B)), C), ("ne", ("max", (A, B)), D)], [Max, Linear, Linear], 1),
    ],
)
def test_lowering_adds_nothing_needless(constraints, kinds, hidden):
    problem = stated([range(9)] * 3 + [range(2)], *constraints).problem
    assert list(map(type, problem.constraints)) == kinds
    assert len(problem.domains) == 4 + hidden


def test_an_absolute_value_is_the_greater_of_one_variable_and_its_opposite():
    problem = stated([range(9)] * 3, ("eq", C, ("abs", ("sub", A, B)))).problem
    *_, opposite, greater = lower(problem, PRIMITIVES).problem.constraints
    assert set(opposite.variables) == set(greater.variables)


def test_a_fault_names_the_constraint_and_its_values():
    instance = stated([range(9)] * 3, ("lt", A, B), ("eq", ("add", (A, ("mul", 2, C))), 7))
    assert [(fault.reason, fault.cells) for fault in instance.check([1, 2, 4])] == [
        ("constraint 2 is broken by a = 1, c = 4: (a + (2 * c)) = 7", (0, 2))
    ]


def test_deep_and_repeated_expressions_are_shared():
    deep = doubled = A
    for _ in range(3000):
        deep = ("sub", 1, deep)
    for _ in range(200):
        doubled = ("max", (doubled, doubled))
    with pytest.raises(ValueError, match=f"nested more than {DEEPEST} deep"):
        stated([range(3)], deep)
    shared = Shared()
    constraint = shared.fitted(("eq", ("add", (deep, doubled)), 4))
    instance = stated([range(3)], constraint, shared=shared.items)
    assert solvers.load("cpsat").solve(instance, "count").count == 1
    assert by_evaluation(instance) == {(2,)}
    assert Cpmpy(**json.loads(json.dumps(instance.arguments))) == instance


def test_numbers_beyond_the_engines_are_too_large():
    wide = [range(2_000_000_000)] * 3
    with pytest.raises(TooLarge, match="constraint 1: a value may reach"):
        _ = stated(wide, ("lt", ("mul", A, B), C)).problem
    assert len(stated(wide, ("eq", ("mul", A, B), C)).problem.constraints) == 1
    with pytest.raises(ValueError, match="a has values beyond"):
        stated([range(2**31)])


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (("var", 1), "refers to nothing"),
        (("shared", 0), "refers to nothing"),
        (("sine", A), "no operator called 'sine'"),
        (("eq", A), "eq takes 2 arguments"),
        (("and", A), "and needs a list of conditions"),
        (("sum", (1, 2), (A,)), "equally long"),
        (("in", A, ((3, 4), (1, 1))), "ascending runs"),
        (("eq", A, 1.5), "1.5 is not an expression"),
    ],
)
def test_what_is_no_expression_is_refused(expression, cause):
    with pytest.raises(ValueError, match=f"constraint 1: .*{cause}"):
        stated([range(3)], expression)
