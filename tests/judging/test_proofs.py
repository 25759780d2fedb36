"""Proofs: true statements are proved, and nothing else ever is."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from enumerating import PRIMITIVES
from random_models import random_problem, reports_of, with_more_reported
from support import line, starter

import harness
from harness.cli.progress import Progress
from harness.judging.judge import judge
from harness.records.entrants import Claimant
from harness.records.outcomes import Basis, Verdict
from harness.store.reader import RunReader
from solvers import Answer, ProblemSolver, Puzzle, Rules, Solver, Task, load
from solvers.families.golomb import Golomb
from solvers.families.queens import Queens
from solvers.model import Clause, Linear, Literal, Objective
from solvers.proofs import checkers, proving
from solvers.proofs.checkers import NoProof, verify
from solvers.proofs.formula import Formula
from solvers.proofs.proving import prove
from solvers.proofs.statements import Proof, Statement

EMPTY_4X4 = Puzzle(Rules.classic(4), (0,) * 16)


@pytest.fixture(params=["dratify", "drat-trim"])
def checker(request, monkeypatch):
    if request.param == "dratify":
        monkeypatch.setattr(checkers.shutil, "which", lambda name: None)
    elif not shutil.which("drat-trim"):
        pytest.skip("needs drat-trim, which neither Debian nor conda-forge has")
    return request.param


def prove_unique(puzzle, keep_as=None):
    known = load("learn").solve(puzzle).grids
    return prove(puzzle.problem(), Statement(Task.UNIQUE, known), Path(), keep_as)


def statements_about(problem):
    """Yield statements, each with whether it is true."""
    reports = reports_of(problem)
    shown = sorted({report[: problem.shown] for report in reports})
    yield Statement(Task.COUNT, shown), True
    if not shown:
        return
    yield Statement(Task.COUNT, shown[:-1]), False
    yield Statement(Task.SMALLEST, shown[:1]), True
    yield Statement(Task.SMALLEST, shown[1:2]), False
    objectives = sorted({report[-1] for report in reports})[:: problem.objective.goal.sign]
    for objective in objectives[:2]:
        known = [next(report[: problem.shown] for report in reports if report[-1] == objective)]
        yield Statement(Task.OPTIMAL, known, objective), objective == objectives[0]


def test_a_statement_is_proved_just_if_it_is_true(checker):
    random, truths = Random(8), set()
    for _ in range(60):
        problem = with_more_reported(random_problem(random), random)
        for statement, is_true in statements_about(problem):
            proof = prove(problem, statement, Path(), None)
            assert (proof.checker, proof.failure) == (checker if is_true else None, None), problem
            assert len(proof.found) == (not is_true)
            truths.add((statement.task, is_true))
    assert len(truths) == 6


@pytest.fixture
def kept(checker):
    """The formula and the proof of two hard puzzles."""
    for name, puzzle in zip("ab", harness.read("hard"), strict=False):
        assert prove_unique(puzzle, Path(name)) == Proof(checker)
    assert verify(Path("a.cnf"), Path("a.drat")) == checker


@pytest.mark.parametrize(
    "tamper",
    [
        lambda steps: ["0"],
        lambda steps: [],
        lambda steps: steps[: len(steps) // 4],
        lambda steps: [step.replace("-", "") for step in steps],
        lambda steps: ["not a proof"],
    ],
)
def test_a_tampered_proof_is_rejected(kept, tamper):
    proof = Path("a.drat")
    proof.write_text("".join(f"{step}\n" for step in tamper(proof.read_text().splitlines())))
    with pytest.raises(NoProof, match=r"did not accept the proof: \w"):
        verify(Path("a.cnf"), proof)


def test_a_proof_of_another_formula_is_rejected(kept):
    with pytest.raises(NoProof, match="did not accept"):
        verify(Path("a.cnf"), Path("b.drat"))


def test_a_rejected_proof_proves_nothing_and_is_not_kept(checker, monkeypatch):
    monkeypatch.setattr(proving, "_refutation", lambda clauses: ["0"])
    proof = prove_unique(EMPTY_4X4, Path("kept"))
    assert proof.checker is None and f"{checker} did not accept" in proof.failure
    assert not list(Path().glob("kept*"))


def test_an_encoder_that_rules_out_a_solution_is_caught(monkeypatch):
    """It allows no literal of an at-most-one, so every formula has a true proof."""

    def none_at_all(formula, booleans):
        for boolean in booleans:
            formula.add([-boolean])

    monkeypatch.setattr(Formula, "_at_most_one", none_at_all)
    assert prove_unique(EMPTY_4X4) == Proof(
        failure="the encoding is faulty, since it rules out a valid solution"
    )


def test_a_lowering_that_misstates_the_objective_is_caught():
    problem = Golomb(4).problem
    ruler = load("learn").solve(problem, "optimal").grids[0]
    statement = Statement(Task.OPTIMAL, [ruler[: problem.shown]], ruler[-1])
    assert prove(problem, statement, Path(), None).checker
    misstated = prove(problem, replace(statement, objective=5), Path(), None)
    assert misstated == Proof(failure="the formula gives no known solution the objective 5")


def test_a_solution_that_only_the_formula_allows_refutes_nobody():
    puzzle = starter("easy")[0]
    run = harness.compare([puzzle], ["learn"], task="unique", referee="none", report=False)
    with RunReader(run.folder) as stored:
        block, (attempts,) = stored.puzzles(1), stored.attempts(1).all_series
        query = stored.settings.query

    def prover(index, statement):
        return Proof("a checker", found=[[1] * 81])

    judgement = judge(block, query, [(Claimant(), attempts)], prover=prover)
    assert (judgement.verdicts[0, 0], judgement.bases[0, 0]) == (Verdict.UNCONFIRMED, Basis.NONE)
    assert "allows an invalid solution" in judgement.unproved[0]


def proved(puzzles, solvers, **options):
    options = {"referee": "none", "prove": True, "report": False, **options}
    run = harness.compare(puzzles, solvers, **options)
    return run, [(row["verdict"], row["basis"]) for row in run.rows()]


@pytest.mark.parametrize(
    ("task", "bases"),
    [
        ("any", ["validated", "validated", "proved"]),
        ("unique", ["proved", "validated", "proved"]),
        ("count", ["proved", "proved", "proved"]),
        ("smallest", ["proved", "proved", "proved"]),
    ],
)
def test_a_proof_needs_no_referee(task, bases):
    _, judged = proved([starter("easy")[0], EMPTY_4X4, starter("none")[0]], ["learn"], task=task)
    assert judged == [("correct", basis) for basis in bases]


def test_an_optimum_is_proved_although_a_referee_agrees():
    run, judged = proved([Golomb(5)], ["learn"], referee="auto")
    summary = run.summary()
    assert judged == [("correct", "proved")]
    assert summary["solvers"][0]["bases"] == {"validated": 0, "agreed": 0, "proved": 1}
    assert any(note.startswith("Verdicts: 1 proved, and checked by") for note in summary["notes"])


class Miscounts(Solver):
    def __init__(self, by):
        self.by = by

    def search(self, model, limit):
        answer = load("learn").solve(model, "count", limit)
        return Answer(answer.count + self.by, answer.grids)


@pytest.mark.slow
def test_false_counts_are_refuted():
    run, judged = proved([EMPTY_4X4], {"high": Miscounts(1), "low": Miscounts(-1)}, task="count")
    assert judged == [("wrong", "proved"), ("wrong", "validated")]
    assert "a checked proof shows that the count is 288" in next(run.rows())["detail"]
    assert [each["replay"].split()[-1] for each in run.summary()["failures"]] == ["--prove"] * 2


class MissesTheBest(ProblemSolver):
    def primitives(self, problem):
        return PRIMITIVES

    def translate(self, problem):
        not_best = Clause([Literal(problem.objective.variable, 11, False)])
        return replace(problem, constraints=(*problem.constraints, not_best))

    def search(self, model, limit):
        return load("learn").solve(model, "count", limit)


def test_the_prover_refutes_a_false_optimum():
    run, judged = proved([Golomb(5)], [MissesTheBest])
    assert judged == [("wrong", "validated")]
    assert "the prover found a valid solution with the objective 11" in next(run.rows())["detail"]


class MisstatedGolomb(Golomb):
    """Its lowering gives the length 2 to any ruler whose second mark is at 2."""

    family = "misstated-golomb"

    def lower(self, variables):
        yield from (part for part in super().lower(variables) if not isinstance(part, Objective))
        cost, is_at_2 = variables.new(range(100)), Literal(1, 2)
        yield Linear.equal([cost], [self.size - 1], only_if=[~is_at_2])
        yield Linear.sum([cost], 2, only_if=[is_at_2])
        yield Objective(cost)


class KnowsTheRuler(Solver):
    def declines_instance(self, instance, task):
        return None

    def search(self, model, limit):
        return Answer(1, [(0, 1, 3)])

    def optimise(self, model, puzzle, improved):
        return self.search(model, 1)


@pytest.mark.slow
def test_a_solution_that_only_the_formula_finds_better_is_reported():
    with pytest.raises(harness.HarnessError, match=r"MisstatedGolomb is faulty: objective\(\) is"):
        proved([MisstatedGolomb(3)], [KnowsTheRuler])


def test_a_large_count_is_left_unproved_and_says_so():
    run, judged = proved([Queens(11)], ["learn"], task="count", limit=5000)
    assert judged == [("unconfirmed", None)]
    assert next(run.rows())["detail"] == "no proof: counts above 1,000 are not proved"
    assert "no proof for 1 problem: counts above" in " ".join(run.summary()["notes"])


def with_checker(script, monkeypatch):
    Path("drat-trim").write_text(f"#!/bin/sh\n{script}\n")
    Path("drat-trim").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    ("script", "detail"),
    [
        ("echo 's NOT VERIFIED'", "drat-trim did not accept the proof: s NOT VERIFIED"),
        ("echo 'c VERIFIED derivation'", "did not accept the proof: c VERIFIED derivation"),
        ("exit 0", "did not accept the proof: it printed nothing"),
        ("sleep 60", "it was not made and checked within 3 s"),
    ],
)
@pytest.mark.slow
def test_a_checker_on_the_path_that_does_not_verify_leaves_the_verdict(script, detail, monkeypatch):
    with_checker(script, monkeypatch)
    monkeypatch.setattr("harness.running.helper.LEAST_SECONDS", 0)
    timeout = 1 if "sleep" in script else 20
    run, judged = proved(starter("none")[:1], ["learn"], referee="auto", timeout=timeout)
    assert judged == [("correct", "agreed")] and detail in next(run.rows())["detail"]


@pytest.mark.slow
def test_kept_proofs_are_named_by_row_and_never_overwritten(cli):
    puzzles = "\n".join(map(line, [*starter("easy")[:2], starter("none")[0]]))
    command = ["compare", "-", "-s", "native", "--isomorphs", 2, "--no-report", "--proofs", "kept"]
    assert "2 proved, and checked by" in cli(*command, stdin=puzzles).stdout
    names = sorted(path.name for path in Path("kept").iterdir())
    assert names == ["2-1.cnf", "2-1.drat", "2.cnf", "2.drat"]
    assert Path("kept/2.cnf").read_text().startswith("c The problem has no solution.\n")
    assert verify(Path("kept/2-1.cnf"), Path("kept/2-1.drat"))
    assert "Name another folder" in cli(*command, stdin=puzzles, status=2).stderr


@pytest.mark.slow
def test_only_a_run_that_has_begun_may_add_to_a_folder_of_proofs(cli):
    flags = ["-s", "learn", "--task", "unique", "--no-report", "--proofs", "kept"]
    command = ["compare", "easy", "--first", 1, *flags]
    cli(*command, "--out", "first")
    assert "1 proved" in cli(*command, "--out", "first", "--resume").stdout
    assert "Name another folder" in cli(*command, "--out", "second", "--resume", status=2).stderr


def test_resuming_without_the_flag_says_that_it_is_missing(cli):
    command = ["compare", "easy", "--first", 1, "-s", "learn", "--no-report", "--out", "run"]
    cli(*command, "--prove")
    assert "it was started with --prove" in cli(*command, "--resume", status=2).stderr


def test_progress_does_not_blame_the_referees_alone_for_the_time_of_proofs():
    progress = Progress(proves=True)
    progress.begin(Path(), 0, 2)
    progress.advance(1, 1000.0)
    assert progress._describe() == "1 of 2 attempts, mostly refereeing and proving"


@pytest.mark.parametrize("proves", [False, True])
def test_progress_does_not_blame_referees_when_there_are_none(proves):
    progress = Progress(proves, referee="none")
    progress.begin(Path(), 0, 2)
    progress.advance(1, 1000.0)
    assert progress._describe() == "1 of 2 attempts, mostly checking the answers"


def test_a_summary_without_checked_proofs_calls_nothing_proved(cli):
    said = cli("compare", "golomb", "--first", 1, "-s", "learn,sat", "--no-report").stdout
    assert "best objective" in said and "proved" not in said and "proof" not in said
