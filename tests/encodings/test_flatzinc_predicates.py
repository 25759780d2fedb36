"""Each global constraint, as Gecode and `minizinc` are given it, against `holds`."""

import re
from dataclasses import fields, replace
from itertools import islice, product
from math import prod
from random import Random

import pytest
from random_globals import KINDS, random_problem, truth
from support import need_program

from solvers import SpecError, load
from solvers.adapters.flatzinc_calls import Output
from solvers.encodings.flatzinc import FlatZinc, Globals
from solvers.encodings.flatzinc.predicates import (
    ARITHMETIC,
    CHUFFED,
    GECODE,
    OF_MINIZINC,
    OF_PROGRAMS,
)
from solvers.encodings.flatzinc.trials import trial_of
from solvers.encodings.task_orders import TaskOrder
from solvers.engines.minizinc_driver import ask_minizinc
from solvers.expressions.language import ITEMS, TERM
from solvers.global_constraints import Circuit, Cumulative, Remainder
from solvers.model import Problem, Variables

PROGRAM = "exec:format=flatzinc:fzn-gecode {in}"
MOST_ASSIGNMENTS = 600


def loosened(problem, random):
    """The same constraint, with most of its places given a variable or a number of their own."""
    (constraint,), domains = problem.constraints, []
    for_all = [range(3), range(1, 4), range(-1, 3), (0, 1), (0, 2), (1, 2), (1, 2, 4)]

    def changed(held, argument, choices):
        if held in ITEMS:
            return [changed(ITEMS[held], item, choices) for item in argument]
        if held is not TERM:
            return argument
        domain = random.choice(choices)
        if prod(map(len, [*domains, domain])) > MOST_ASSIGNMENTS:
            domain = [random.choice(domain)]
        domains.append(domain)
        return len(domains) - 1

    stated = {}
    for field, held in zip(fields(constraint), constraint.takes, strict=True):
        choices = [for_all, for_all[:1], for_all[1:2]]
        if field.name in ("lengths", "heights", "limit", "least", "most"):
            choices += [[(0,), (1,), (2,)], [(1,), (2,)], [(1,), (2,), (3,)]] * 2
        stated[field.name] = changed(held, getattr(constraint, field.name), random.choice(choices))
    if isinstance(constraint, Circuit) and random.random() < 0.7:
        first = stated["first"] = random.randint(-1, 2)
        nodes = range(first - 1, first + 4)
        stated["successors"], domains = range(4), [sorted({*nodes} - {node}) for node in nodes[1:]]
    return Problem.of(Variables(domains), [replace(constraint, **stated)])


def problems_for(predicate, whole, random):
    """Random problems that reach the solver as this predicate."""
    while True:
        problem = random_problem(predicate.form.kind, random)
        if predicate not in ARITHMETIC and random.random() < 0.7:
            problem = loosened(problem, random)
        fitting = whole.fitting(*problem.constraints, problem.domains)
        if fitting and fitting[0] is predicate:
            yield problem


def solutions(solver, problem):
    """All of them, from one call."""
    model = solver.build(problem)
    text = model.text(model.solve_item(counting=True))
    with solver.caller.start(text, problem.shown, ["-a"]) as stream:
        found = set(output := Output(stream, model.outputs))
        output.verdict()
    return found


@pytest.fixture(scope="module")
def gecode():
    need_program("fzn-gecode")
    return load(PROGRAM)


def named(predicate):
    return f"{predicate.form.__name__}-{predicate.name}"


def test_trials_find_all_of_gecodes_predicates(gecode):
    assert set(gecode.globals) >= {predicate.name for predicate in (*GECODE, *ARITHMETIC)}


@pytest.mark.parametrize("count", [8, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("predicate", [*GECODE, *ARITHMETIC], ids=named)
def test_gecodes_predicates_agree_with_holds(gecode, predicate, count):
    for problem in islice(problems_for(predicate, gecode.whole, Random(count)), count):
        assert gecode.lower_for_engine(problem).decomposed <= {TaskOrder}  # Those are only added.
        assert solutions(gecode, problem) == truth(problem), problem


@pytest.mark.slow
@pytest.mark.parametrize("predicate", OF_MINIZINC, ids=named)
def test_minizincs_globals_agree_with_holds(predicate):
    need_program("minizinc")
    solver = load("minizinc")
    for problem in islice(problems_for(predicate, solver.whole, Random(1)), 8):
        assert solutions(solver, problem) == truth(problem), problem


@pytest.mark.parametrize("kind", KINDS)
def test_the_cases_that_fit_no_predicate_are_decomposed_and_said_to_be(gecode, kind):
    random = Random(2)
    problems = (random_problem(kind, random) for _ in range(500))
    odd = (p for p in problems if not gecode.whole.fitting(*p.constraints, p.domains))
    for problem in (next(odd) for _ in range(8)):
        assert kind in gecode.lower_for_engine(problem).decomposed
        assert solutions(gecode, problem) == truth(problem), problem


@pytest.mark.parametrize(
    ("domains", "constraint"),
    [
        ([range(-3, 4)] * 2, Remainder(0, 1, 0)),
        ([range(2), (0, 1), (2,), (1,)], Cumulative([0], [1], [2], 3)),
        ([range(2), range(2), (0,), (2,), (1,)], Cumulative([0, 1], [2, 3], [4, 4], 4)),
    ],
)
def test_gecode_is_spared_the_cases_that_it_gets_wrong(gecode, domains, constraint):
    problem = Problem.of(Variables(domains), [constraint])
    assert solutions(gecode, problem) == truth(problem)


@pytest.mark.parametrize("predicate", OF_PROGRAMS, ids=named)
def test_each_predicate_has_a_trial_that_the_lowest_values_fail(predicate):
    problem = trial_of(predicate)
    (constraint,) = problem.constraints
    assert not constraint.holds([domain[0] for domain in problem.domains])
    choices = [d if v in constraint.scope else d[:1] for v, d in enumerate(problem.domains)]
    assert any(map(constraint.holds, product(*choices)))
    text = FlatZinc(problem, whole=Globals(predicates=[predicate])).text("")
    assert f"constraint {predicate.name}(" in text


def test_chuffed_gets_a_full_circuit_as_a_subcircuit():
    """Its own circuit accepts the two short cycles that these successors allow."""
    problem = Problem.of(Variables([(1,), (0,), (0, 1, 3), (0, 1, 2)]), [Circuit(range(4))])
    text = FlatZinc(problem, whole=Globals(predicates=CHUFFED)).text("")
    assert "constraint chuffed_subcircuit(" in text


@pytest.mark.slow
def test_the_library_of_gecode_takes_minizincs_globals_whole():
    need_program("minizinc")
    solver = load("minizinc")
    own = {each.name.removeprefix("gecode_") for each in (*GECODE, *ARITHMETIC)}
    has_none = ("harness_subcircuit", "alldifferent_except")
    for predicate in (each for each in OF_MINIZINC if each.name not in has_none):
        model = FlatZinc(trial_of(predicate), whole=Globals(predicates=[predicate]))
        flags = *solver.library_flags, "-c", "--no-output-ozn", "--output-fzn-to-stdout", "-"
        flat = ask_minizinc(*flags, text=model.text("solve satisfy;"))
        called = {name.removeprefix("gecode_") for name in re.findall(r"constraint (\w+)", flat)}
        called = {name.removesuffix("_closed") for name in called}
        assert called & own, flat


def test_a_misspelt_predicate_is_refused():
    with pytest.raises(SpecError, match="Did you mean 'fzn_circuit'"):
        load("exec:format=flatzinc,globals=fzn_circiut:true")
