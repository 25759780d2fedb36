"""Variants in text, CSV, XML and dzn files are read, refused or warned of, but never ignored."""

from dataclasses import replace

import pytest
from support import line, lines, puzzle, read_blocks, read_puzzles, solutions, starter

from harness.records.errors import InputError
from solvers import Rules

A, B = starter("medium")[:2]
LA, LB = line(A), line(B)
SA, SB = (line(solutions(each)[0]) for each in (A, B))
MAP_A = "111122333111222333114222233444555663444555666744555666777888996778888999777889999"
MAP_B = "".join(MAP_A[column::9] for column in range(9))
JIGSAWS = [
    replace(each, rules=Rules(9, regions=tuple(int(name) - 1 for name in names)))
    for each, names in ((A, MAP_A), (B, MAP_B))
]


def grid(text, between=""):
    return "".join(between.join(text[at : at + 9]) + "\n" for at in range(0, 81, 9))


def grids(*texts, between="", gap="\n"):
    return gap.join(grid(text, between) for text in texts)


def side_by_side(left, right):
    return "".join(map("{}  {}\n".format, grid(left).split(), grid(right).split()))


def array(name, text):
    return f"{name} = [|" + grid(text.replace(".", "0"), ",").replace("\n", "|") + "];\n"


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        read_puzzles(text, **options)
    return caught.value.line, caught.value.cause


JIGSAW_LAYOUTS = {
    "maps after": lambda a, b: grids(LA, a, LB, b),
    "maps before": lambda a, b: grids(a, LA, b, LB, between=" "),
    "no gaps": lambda a, b: "9 9\n" + grids(LA, a, LB, b, between=" ", gap=""),
    "titled": lambda a, b: f"Jigsaw 1\n{grid(LA)}Regions\n{grid(a)}Jigsaw 2\n{grids(LB, b)}",
    "with solutions": lambda a, b: grids(LA, a, SA, LB, SB, b),
    "side by side": lambda a, b: f"{side_by_side(LA, a)}\n{side_by_side(LB, b)}",
    "in a sheet": lambda a, b: grids(LA, a, LB, b, between=",", gap=",,,,,,,,\n"),
    "lines in turn": lambda a, b: f"{LA}\n{a}\n{LB}\n{b}\n",
    "on one line": lambda a, b: f"{LA} {a}\n{b} {LB} {SB}\n",
    "a column": lambda a, b: f"id,layout,puzzle,solution\n1,{a},{LA},{SA}\n2,{b},{LB},{SB}\n",
    "a column of lists": lambda a, b: f'puzzle,regions\n{LA},"{list(a)}"\n{LB},"{list(b)}"\n',
    "arrays": lambda a, b: array("x", LA) + array("regions", a) + array("y", LB) + array("r", b),
}


@pytest.mark.parametrize("names", ["123456789", "012345678", "ABCDEFGHI", "abcdefghi"])
@pytest.mark.parametrize("layout", JIGSAW_LAYOUTS)
def test_jigsaws(layout, names):
    maps = (each.translate(str.maketrans("123456789", names)) for each in (MAP_A, MAP_B))
    assert read_puzzles(JIGSAW_LAYOUTS[layout](*maps), said := []) == JIGSAWS
    assert not said


def test_a_jigsaw_keeps_its_title_and_its_solution():
    for text in (f"One\n{grids(MAP_A, LA, SA)}", f"One\n{grids(LA, MAP_A)}Solution\n{grid(SA)}"):
        (block,) = read_blocks(text)
        assert (block.id(0), line(block.solutions[0])) == ("One", SA)


def test_a_map_at_the_top_is_shared_with_a_warning():
    found = read_puzzles(f"{MAP_A}\n" + f"{LA}\n" * 40, said := [])
    assert found == JIGSAWS[:1] * 40
    assert said == ["file:3: this puzzle has no region map, so it shares that of line 1"]


def test_a_map_far_down_a_column_of_solutions_is_still_a_map():
    assert read_puzzles(f"{LB},{SB}\n" * 40 + f"{LA},{MAP_A}\n") == [B] * 40 + JIGSAWS[:1]


@pytest.mark.parametrize(
    ("text", "number", "cause"),
    [
        (grid(MAP_A), 1, "not clear which puzzle"),
        (f"{LA}\n" * 40 + f"{MAP_A}\n" + f"{LB}\n" * 40, 41, "not clear which puzzle"),
        (grids(LA, MAP_A, LB), 21, "has no region map"),
        (grids(LA, MAP_A, MAP_B, LB), 21, "not clear which puzzle"),
        (grids(LA, MAP_A[:-1] + "8"), 11, "region at r7c4 has 10 cells"),
        (f"puzzle,regions\n{LA},{MAP_A[:70]}\n", 2, "region map has 70 cells"),
    ],
)
def test_a_map_that_is_damaged_or_astray_is_refused(text, number, cause):
    assert (found := refusal(text))[0] == number
    assert cause in found[1]


def test_solutions_and_wrong_solutions_are_not_maps():
    assert read_puzzles(grids(LA, SA, LB, SB)) == [A, B]
    wrong = [SA[1] + SA[0] + SA[2:], "123456789" * 9, "".join(sorted(SA)), "1" * 81]
    for texts in ([LA, LB, SA, SB], *([LA, each] for each in wrong)):
        expected = list(map(puzzle, texts))
        assert read_puzzles(grids(*texts)) == read_puzzles(lines(expected)) == expected
