"""What the page shows of a problem and of its answers: as they were stated, and in words."""

from pathlib import Path

import pytest
from browser import (
    NASTY,
    ON_EACH_SCREEN,
    assert_is_text,
    cut_off,
    facts_of,
    go_to,
    opened,
    rows_of,
)
from scored_runs import Lowest, found, proof, write
from support import CLASSIC, need_program, solutions, starter

import harness
from harness.report.page import problems
from harness.report.page.paths import Paths
from harness.report.views.text import SourceText, assignments
from solvers import Answer, Instance, Puzzle, Rules, Solver
from solvers.families import JobShop, Project, Queens, Tsp
from solvers.sudoku.variants import Clone, ExtraRegion

MODEL = f"""\
% {NASTY}
int: n;
array[1..n] of var 1..n: q;
constraint q[1] < n \\/false/\\true; /*note*/
constraint forall(i in 2..n)(
  q[i - 1] != q[i] /\\ true);
solve maximize sum(q);
"""
XCSP3 = """\
<instance format="XCSP3" type="CSP">
  <variables> <array id="x" size="[2][2]"> 1..3 </array> </variables>
  <constraints>
    <intension> le(x[0][0],x[1][1]) </intension>
    <allDifferent> x[0][] </allDifferent>
    <intension> le(x[1][0],x[1][1]) </intension>
  </constraints>
</instance>
"""
FILES = {
    "a.xml": (XCSP3, "    <allDifferent> x[0][] </allDifferent>", "2 intension, 1 allDifferent"),
    "a.cnf": (f"c {NASTY} 0\rp cnf 2 3\r-1 0 -1\r2 0\r1 2\r", "1 2", "3 clauses"),
    "a.wcnf": (
        "c p wcnf 2 3 1\np wcnf 2 3 9\n9 -1 0\n3 1 0\n9 1 2 0\n",
        "9 1 2 0",
        "2 hard clauses, 1 soft clauses",
    ),
    "a.opb": (
        "* #variable= 2 #constraint= 2\n+1 x1 = 0 ;\n+1 x1 +1 x2 >= 1 ;\n",
        "+1 x1 +1 x2 >= 1 ;",
        "1 sums with =, 1 sums with >=",
    ),
    "a.fzn": (
        "var 1..2: x :: output_var;\nconstraint int_le(1, x);\nconstraint int_ne(x, 1);\n"
        "solve satisfy;",
        "constraint int_ne(x, 1);",
        "1 int_le, 1 int_ne",
    ),
}
"""Each file's text, the line that its lowest values break, and its constraints."""


def lowest(problem: Instance):
    return [domain[0] for domain in problem.domains.values()][: problem.shown]


def test_names_that_are_numbered_in_turn_share_a_line():
    named = {"q[1]": "4", "q[2]": "5", "m[1,9]": "6", "m[1,10]": "7", "m[2,9]": "8", "y": "{1,2}"}
    expected = ["q[1] to q[2] = 4, 5", "m[1,9] to m[1,10] = 6, 7", "m[2,9] = 8", "y = {1,2}"]
    assert list(assignments(named)) == expected


@pytest.mark.slow
@ON_EACH_SCREEN
@pytest.mark.parametrize("largest_parsed", [problems.LARGEST_PARSED, 0], ids=["small", "large"])
def test_a_file_is_shown_with_the_line_that_an_answer_breaks(screen, largest_parsed, monkeypatch):
    monkeypatch.setattr(problems, "LARGEST_PARSED", largest_parsed)
    for name, (text, *_) in FILES.items():
        Path(name).write_text(text)
    run = harness.compare(list(FILES), {"learn": "learn", "lowest": lowest}, referee="none")
    with opened(run.folder / "report.html", screen) as page:
        for at, (text, broken, constraints) in enumerate(FILES.values()):
            dialog = go_to(page, f"problem={at}")
            assert dialog.locator(".line").all_text_contents() == text.splitlines()
            assert dialog.locator("mark").all_inner_texts() == [broken]
            assert facts_of(dialog)["constraints"] == constraints and cut_off(page) == []
            assert not go_to(page, f"problem={at}&of=learn").locator("mark").count()
        assert_is_text(go_to(page, "problem=1&of=learn"))
        assert dialog.locator(".answer pre").inner_text() == "x1 to x2 = 0, 1"
        answer = go_to(page, "problem=0").locator(".answer pre").inner_text()
        assert answer == "x[0][0] to x[0][1] = 1, 1\nx[1][0] to x[1][1] = 1, 1"


@pytest.mark.slow
@ON_EACH_SCREEN
def test_a_model_is_shown_with_its_data_and_its_own_broken_constraint(screen):
    need_program("minizinc")
    Path("row.mzn").write_text(MODEL)
    Path("three.dzn").write_text("n = 3;\n")
    run = harness.compare(["row.mzn", "three.dzn"], {"learn": "learn", "lowest": lowest})
    with opened(run.folder / "report.html", screen) as page:
        dialog = go_to(page, "problem=0")
        assert dialog.locator(".line").all_text_contents() == [*MODEL.splitlines(), "n = 3;"]
        assert dialog.locator("mark").get_attribute("data-line") in ("5", "6")
        assert "MiniZinc model row.mzn, from three.dzn" in dialog.inner_text()
        facts = facts_of(dialog)
        assert facts["goal"] == "maximise the objective" and facts["variables"].startswith("3")
        assert "2 int_lin_ne" in facts["constraints once flattened"]
        assert_is_text(dialog)
        assert cut_off(page) == []


@pytest.mark.slow
def test_a_long_file_keeps_its_start_and_the_lines_around_the_broken_one():
    size = 30_000
    clauses = [f"{-n} {n + 1} 0" for n in range(1, size)]
    Path("long.cnf").write_text("\n".join([f"p cnf {size} {size}", *clauses, f"{size} 0"]))
    run = harness.compare("long.cnf", {"learn": "learn", "lowest": lowest})
    assert (run.folder / "report.html").stat().st_size < 500_000
    with opened(run.folder / "report.html") as page:
        dialog = go_to(page, "problem=0")
        assert dialog.locator("mark").get_attribute("data-line") == str(size + 1)
        assert dialog.locator(".line").all_text_contents()[-7:] == ["…", *clauses[-5:], f"{size} 0"]
        answer = go_to(page, "problem=0&of=learn").locator(".answer pre").inner_text()
        assert answer.startswith("x1 to x20 = ") and answer.endswith("and 28,000 more")


@pytest.mark.slow
@ON_EACH_SCREEN
def test_schedules_and_tours_are_drawn_with_their_faults(screen):
    drawn = [
        (JobShop((((0, 2), (1, 1)), ((0, 1), (1, 2)))), ".bar", 4),
        (Project((((2, 2),), ((1, 1),), ((3, 1), (2, 2))), ((1, 2),), (2,)), ".bar", 3),
        (Tsp(((0, 0), (0, 4), (3, 4), (3, 0))), ".leg", 4),
        (Tsp(distances=((0, 1, 2), (2, 0, 1), (1, 2, 0))), ".leg", 3),
    ]
    run = harness.compare([each for each, *_ in drawn], {"learn": "learn", "lowest": lowest})
    with opened(run.folder / "report.html", screen) as page:
        for at, (_, part, count) in enumerate(drawn):
            for solver in ("learn", "lowest"):
                drawing = go_to(page, f"problem={at}&of={solver}").locator(".drawing")
                assert drawing.locator(part).count() == count and "NaN" not in drawing.inner_html()
                assert (drawing.locator(".fault").count() > 0) == (solver == "lowest")
            assert cut_off(page) == []
        dialog = go_to(page, "problem=0&of=learn")
        assert "The last ends at 4." in dialog.locator(".key").inner_text()
        long, short = (dialog.locator(".bar").nth(at).bounding_box() for at in (0, 2))
        assert long["y"] == short["y"] and long["x"] == pytest.approx(
            short["x"] + short["width"], abs=3
        )
        assert long["width"] == pytest.approx(2 * short["width"], rel=0.05)


@pytest.mark.slow
@ON_EACH_SCREEN
def test_each_answer_is_stated_in_words(screen):
    expected = {
        "any": ["no solution", "a solution", "a solution"],
        "unique": ["no solution", "several solutions", "several solutions"],
        "count": ["no solution", "exactly 2 solutions", "at least 5 solutions"],
    }
    for task, answers in expected.items():
        run = harness.compare([Queens(3), Queens(4), Queens(5)], "learn", task=task, limit=5)
        with opened(run.folder / "report.html", screen) as page:
            header, *rows = rows_of(page.locator("#problems"))
            assert [row[header.index("answer")] for row in rows] == answers
            verdict = go_to(page, "problem=0").locator("#verdict").inner_text()
            assert verdict == "learn, correct. Its answer: no solution."


class Spoiler(Solver):
    """It puts three things that are no values into a solution."""

    def search(self, model, limit):
        grid = list(solutions(model)[0])
        blanks = [cell for cell, given in enumerate(model.cells) if not given]
        for cell, junk in zip(blanks, (-1, None, 1000), strict=False):
            grid[cell] = junk
        return Answer(1, [grid])


def astray(problem: Queens):
    return [2, 1000, None, 3]


@pytest.mark.slow
@ON_EACH_SCREEN
def test_an_answer_that_holds_what_is_no_value_is_drawn_with_every_bad_cell(screen):
    run = harness.compare([*starter("easy")[:2], Queens(4)], [Spoiler, astray])
    with opened(run.folder / "report.html", screen) as page:
        assert "holds None, which is not an int" in page.text_content("#failures")
        drawing = go_to(page, "problem=0").locator("[role=img]")
        values = drawing.locator(".value").all_text_contents()
        assert len(values) == 81 and values.count("?") == drawing.locator(".fault").count() == 3
        dialog = go_to(page, "problem=2&of=astray")
        assert "is 1000, which is outside its domain" in dialog.locator("#verdict").inner_text()
        assert dialog.locator(".queen").count() == 2
        assert dialog.locator(".answer pre").text_content().endswith(" = 2, ?, ?, 3")


class Boaster(Solver):
    """It says that any puzzle has just one solution, and that the other problems have none."""

    def declines_instance(self, instance, task):
        return None

    def search(self, model, limit):
        return Answer(1, solutions(model)[:1]) if isinstance(model, Puzzle) else Answer(0)


@pytest.mark.slow
@ON_EACH_SCREEN
def test_the_solution_that_refutes_a_claim_is_drawn(screen):
    run = harness.compare(
        [Puzzle(Rules(4, box=(2, 2)), (0,) * 16), Queens(4)], Boaster, task="unique"
    )
    with opened(run.folder / "report.html", screen) as page:
        dialog = go_to(page, "problem=0")
        own, other = (
            [int(value) for value in each.locator(".value").all_text_contents()]
            for each in dialog.locator("[role=img]").all()
        )
        assert own != other and not Rules(4, box=(2, 2)).fault_in(other)
        refutation = go_to(page, "problem=1").get_by_label("A solution that refutes it")
        assert refutation.locator(".queen").count() == 4 and cut_off(page) == []


@pytest.mark.slow
@ON_EACH_SCREEN
def test_cages_without_sums_and_clones_each_have_a_colour(screen):
    extras = [ExtraRegion((0, 1)), ExtraRegion((2, 3)), Clone((9,), (40,)), Clone((10,), (41,))]
    puzzle = Puzzle(Rules(9, box=CLASSIC.box, extras=extras), (0,) * 81)
    with opened(harness.compare(puzzle, "learn").folder / "report.html", screen) as page:
        tints = go_to(page, "problem=0").locator("[role=img] .tints path").all()
        colours = [each.get_attribute("fill") for each in tints]
        assert len(colours) == 8 and len(set(colours)) == 4


def test_a_source_keeps_its_slashes_and_loses_only_real_folders():
    line = r"constraint a \/b/\c; /*note*/ x/y/z % made in "
    assert Paths().hidden_in([SourceText(f"{line}{Path.cwd()}/a.mzn")]) == [f"{line}…/a.mzn"]


@pytest.mark.slow
def test_only_a_solution_that_is_better_is_shown_as_refuting_an_optimum():
    attempts = {"boaster": [proof(1, 7)], "poor": [found(9)], "good": [found(5)]}
    run = write([Lowest(5)], attempts)
    with opened(run.report()) as page:
        answers = go_to(page, "problem=0&of=boaster").locator(".answer")
        assert "= 5" in answers.last.text_content() and answers.count() == 2
        go_to(page, "solver=poor")
        assert "a solution with the objective 9" in page.text_content("#problems")
    with opened(run.only("boaster", "poor").report()) as page:
        assert go_to(page, "problem=0&of=boaster").locator(".answer").count() == 1
