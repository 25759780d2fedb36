"""XCSP3 files. Each construct's solutions are stated again in Python, and counted by ACE."""

import csv
import re
import subprocess
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import pytest
from random_xcsp3 import ace_jar
from support import COMMAND, FAULTS, lacking, need_program

import harness
import solvers
from harness.formats.instances import xcsp3
from harness.formats.instances.xcsp3 import read_xcsp3
from harness.isolation.tools import limited_to
from harness.records.errors import InputError
from solvers.families.xcsp3 import WARM_UP

VARIABLES = '<array id="x" size="[2][2]"> 0..3 </array>'


def tag(name, *parts, attributes="", **children):
    inner = [f"<{child}> {text} </{child}>" for child, text in children.items()]
    return f"<{name} {attributes}> {' '.join([*parts, *inner])} </{name}>"


def over_all(name, **children):
    return tag(name, list="x[][]", **children)


ROWS = tag("list", "x[0][]"), tag("list", "x[1][]")
CONSTRUCTS = {
    tag("intension", "imp(gt(dist(x[0][0],x[0][1]),1),in(add(x[1][0],sqr(x[1][1])),set(1,4)))"): (
        lambda a, b, c, d: abs(a - b) <= 1 or c + d * d in (1, 4)
    ),
    tag("intension", "eq(mod(x[0][0],2),div(x[0][1],2),if(lt(x[1][0],2),x[1][1],1))"): (
        lambda a, b, c, d: a % 2 == b // 2 == (d if c < 2 else 1)
    ),
    over_all("extension", supports="(0,*,1,2)(3,3,*,*)"): (
        lambda a, b, c, d: (a, c, d) == (0, 1, 2) or a == b == 3
    ),
    over_all("extension", conflicts="(0,1,2,3)(1,1,1,1)"): lambda *x: (
        x not in [(0, 1, 2, 3), (1,) * 4]
    ),
    over_all("regular", transitions="(s,0,s)(s,1,t)(t,2,t)", start="s", final="t"): (
        lambda *x: re.fullmatch("0*12*", "".join(map(str, x)))
    ),
    over_all("mdd", transitions="(r,0,a)(r,1,a)(a,2,b)(b,0,c)(b,3,c)(c,1,t)"): (
        lambda a, b, c, d: a < 2 and b == 2 and c in (0, 3) and d == 1
    ),
    over_all("allDifferent", **{"except": "0"}): lambda *x: all(x.count(v) < 2 for v in (1, 2, 3)),
    tag("allDifferent", *ROWS): lambda a, b, c, d: (a, b) != (c, d),
    tag("allDifferent", matrix="x[][]"): lambda a, b, c, d: a != b != d != c != a,
    tag("allEqual", "x[][]"): lambda *x: len(set(x)) == 1,
    over_all("ordered", lengths="1 0x2", operator="le"): lambda a, b, c, d: a < b <= c <= d,
    tag("lex", *ROWS, operator="gt"): lambda a, b, c, d: (a, b) > (c, d),
    tag("lex", matrix="x[][]", operator="le"): lambda a, b, c, d: (
        (a, b) <= (c, d) and (a, c) <= (b, d)
    ),
    over_all("precedence", values="2 1"): lambda *x: 1 not in x or 2 in x[: x.index(1)],
    over_all("sum", coeffs="1 -2 3 1", condition="(in,2..4)"): (
        lambda a, b, c, d: 2 <= a - 2 * b + 3 * c + d <= 4
    ),
    tag("sum", list="x[0][]", coeffs="x[1][]", condition="(gt,6)"): lambda a, b, c, d: (
        a * c + b * d > 6
    ),
    over_all("count", values="1 2", condition="(eq,3)"): lambda *x: x.count(1) + x.count(2) == 3,
    over_all("nValues", condition="(eq,2)"): lambda *x: len(set(x)) == 2,
    tag(
        "cardinality",
        tag("list", "x[][]"),
        tag("values", "0 1", attributes='closed="false"'),
        occurs="1..2 0..1",
    ): (lambda *x: 1 <= x.count(0) <= 2 and x.count(1) < 2),
    tag("maximum", list="x[0][] x[1][0]", condition="(eq,x[1][1])"): lambda *x: max(x[:3]) == x[3],
    over_all("minimum", condition="(ge,2)"): lambda *x: min(x) >= 2,
    tag("element", list="x[0][]", index="x[1][0]", value="x[1][1]"): (
        lambda a, b, c, d: c < 2 and (a, b)[c] == d
    ),
    tag("element", matrix="(1,2,0)(3,0,1)", index="x[0][]", value="x[1][0]")
    + tag("intension", "ne(x[1][1],0)"): (
        lambda a, b, c, d: a < 2 and b < 3 and [(1, 2, 0), (3, 0, 1)][a][b] == c and d
    ),
    tag("element", list="x[0][] x[1][0]", index="x[1][1]", condition="(notin,1..2)"): (
        lambda *x: x[3] < 3 and x[x[3]] in (0, 3)
    ),
    tag("channel", "x[][]"): lambda *x: all(x[x[i]] == i for i in range(4)),
    tag("channel", *ROWS): lambda *x: x in [(0, 1, 0, 1), (1, 0, 1, 0)],
    tag("noOverlap", origins="x[][]", lengths="1 1 1 2"): lambda *x: len({*x, x[3] + 1}) == 5,
    tag("noOverlap", origins="(x[0][0],x[0][1])(x[1][0],x[1][1])", lengths="(2,1)(1,3)"): (
        lambda a, b, c, d: not (a <= c < a + 2 and d <= b < d + 3)
    ),
    tag("cumulative", origins="x[][]", lengths="2 1 1 1", heights="1 1 1 2", condition="(le,2)"): (
        lambda *x: all([*x, x[0] + 1, x[3]].count(time) <= 2 for time in range(5))
    ),
    over_all("binPacking", sizes="1 2 2 3", condition="(le,4)"): (
        lambda a, b, c, d: all([a, b, b, c, c, d, d, d].count(n) <= 4 for n in range(4))
    ),
    tag(
        "knapsack",
        tag("list", "x[][]"),
        tag("weights", "1 2 1 2"),
        tag("condition", "(le,5)"),
        profits="1x4",
        condition="(ge,4)",
    ): (lambda a, b, c, d: a + 2 * b + c + 2 * d <= 5 and a + b + c + d >= 4),
    over_all("flow", balance="3 0 -3", arcs="(1,2)(2,3)(1,3)(3,1)"): (
        lambda a, b, c, d: a == b and a + c - d == 3
    ),
    tag("circuit", "x[][]"): lambda *x: (
        len(set(x)) == 4 and x not in [(0, 1, 2, 3), (1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0)]
    ),
    over_all("instantiation", values="1x2 0 3"): lambda *x: x == (1, 1, 0, 3),
    tag(
        "slide",
        tag("list", "x[][]", attributes='collect="2"'),
        tag("intension", "ne(%0,%1)"),
        attributes='circular="true"',
    ): (lambda a, b, c, d: a != b != c != d != a),
    tag(
        "block",
        tag(
            "group",
            tag("sum", list="%...", condition="(eq,%0)"),
            tag("args", "3 x[0][]"),
            tag("args", "x[0][0] x[1][]"),
        ),
    ): (lambda a, b, c, d: a + b == 3 and c + d == a),
}
BEYOND_ACE = "<nValues", "<element > <list>", "<channel > <list", "<noOverlap > <origins> ("
"""ACE 2.6 miscounts the first and the last of these, and stops with an error on the others."""
FOR_ACE = [text for text in CONSTRUCTS if not text.startswith(BEYOND_ACE)]


def document(constraints, variables=VARIABLES, objectives=""):
    return (
        f'<instance format="XCSP3" type="{"COP" if objectives else "CSP"}">\n'
        f"<variables> {variables} </variables>\n<constraints>\n{constraints}\n</constraints>\n"
        f"{objectives and tag('objectives', objectives)}</instance>\n"
    )


def solutions(instance):
    return {v for v in product(*instance.domains.values()) if not any(instance.check(v))}


def expected(construct):
    return {values for values in product(range(4), repeat=4) if CONSTRUCTS[construct](*values)}


@pytest.fixture(autouse=True)
def pycsp3():
    if not find_spec("pycsp3"):
        lacking("pycsp3")


def test_each_construct_means_what_it_should():
    instance = read_xcsp3(document("\n".join(CONSTRUCTS)), "all.xml")
    accepted = {construct: set() for construct in CONSTRUCTS}
    for values in product(range(4), repeat=4):
        broken = {int(re.search(r"line (\d+)", f.reason)[1]) for f in instance.check(values)}
        for line, construct in enumerate(CONSTRUCTS, 4):
            accepted[construct].update([] if line in broken else [values])
    for construct in CONSTRUCTS:
        assert accepted[construct] == expected(construct) != set(), construct


@pytest.mark.slow
@pytest.mark.parametrize("construct", FOR_ACE, ids=lambda text: text.split()[0][1:])
def test_ace_counts_the_same(construct):
    Path("one.xml").write_text(document(construct))
    jar = ace_jar()
    command = [need_program("java"), "-XX:TieredStopAtLevel=1", "-jar", jar, "one.xml", "-s=all"]
    said = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
    assert re.findall(r"FOUND SOLUTIONS\S* +(\d+)", said) == [str(len(expected(construct)))]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("matrix_column", 4),
        ("cum_negative_height", 2),
        ("bin_limits_outside", 3),
        ("circuit_start", 5),
        pytest.param("allequal_except", 4, marks=pytest.mark.slow),
    ],
)
def test_files_that_are_easy_to_misread(name, count):
    instance = read_xcsp3((FAULTS / f"xcsp3/{name}.xml").read_text(), name)
    assert len(solutions(instance)) == solvers.load("sat").solve(instance, "count").count == count


def test_holes_symbols_and_unused_variables():
    variables = (
        '<var id="idle"> 0..9 </var> <var id="hue" type="symbolic"> red green blue </var>'
        '<array id="y" size="[3]"> <domain for="y[0] y[2]"> 1 4..5 </domain> </array>'
    )
    rules = tag("ordered", list="y[]", operator="lt") + tag("intension", "ne (hue, green)")
    aim = tag("maximize", list="y[]", coeffs="2 -1", attributes='type="sum"')
    instance = read_xcsp3(document(rules, variables, aim), "holes.xml")
    assert instance.names == ("hue", "y[0]", "y[2]")
    assert len(solutions(instance)) == 6
    assert instance.objective(solvers.load("cpsat").solve(instance, "optimal").grids[0]) == 3
    assert "on line 4 is broken by hue = green" in next(instance.check([1, 1, 4])).reason
    assert instance.draw([2, 1, 4]) == "hue = blue"
    warm_up = instance.warm_up()
    assert read_xcsp3(warm_up.source_file.content().decode(), "warm-up") == warm_up
    assert not list(Path().iterdir())


def test_a_deep_expression_is_read():
    deep = "neg(" * 600 + "x[0][0]" + ")" * 600
    instance = read_xcsp3(document(tag("intension", f"eq({deep},2)")), "deep.xml")
    assert solutions(instance) == {(2,)}
    assert list(instance.problem.domains[0]) == [2]


LONG, ARGS = '<array id="x" size="[9999]"> 0 1 </array>', tag("args", "1") * 9999


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(over_all("stretch")), "4: the constraint <stretch> is not supported"),
        (document(tag("allEqual", "x[][]", attributes='reifiedBy="b"')), '4: .*reifiedBy="b"'),
        ('<!DOCTYPE a [<!ENTITY e "text">]>\n<instance>&e;</instance>', "1: .*no <!DOCTYPE>"),
        slow(document(tag("allEqual", "x[0][0..2]")), r"4: .*x\[0\]\[0..2\] does not fit"),
        ((FAULTS / "xcsp3/matrix_holes.xml").read_text(), "3: .*not a matrix without holes"),
        slow(
            document(tag("element", matrix="x[0][]", index="x[1][]", value="1")),
            "4: .*may be one row or one column",
        ),
        slow(document("", '<var id="s" type="symbolic"> 2 1 </var>'), "2: .*must be a name"),
        slow(document(tag("allEqual", "x[][]", attributes='startIndex="1"')), "4: .*startIndex"),
        slow(document(tag("intension", "eq(y,1)")), "4: .*y is not declared"),
        slow(document(tag("intension", "print(1)")), "4: .*operator print is not supported"),
        slow(document(tag("intension", "eq(x[0][0],1")), "4: .*not one whole expression"),
        slow(document(over_all("sum")), "4: <sum>: <condition> is missing"),
        slow(document(over_all("sum", coeffs="1", condition="(eq,1)")), "4: .*1 and 4 items"),
        slow(document(over_all("maximum", index="1", condition="(eq,1)")), "4: <index> in"),
        slow(document("", '<var id="s" type="set"/>'), "2: .*s is a set variable"),
        slow(document("", '<array id="x" size="[9999][9999]"> 0 </array>'), "2: .*10,000,000"),
        slow(document("", objectives=tag("minimize", "x[0][0]") * 2), "6: more than one"),
        slow(document(tag("allEqual", "x[]") * 9999, LONG), "4: the file's lists have more than"),
        slow(document(tag("group", tag("allEqual", "x[] %0"), ARGS), LONG), "4: the file's lists"),
        slow('<instance>\n<presentation format="XCSP 2.1"/></instance>', "1: .*older format"),
        slow(document("<sum>"), "5: this is not XML"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_refusals_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^bad.xml:{message}"):
        read_xcsp3(text, "bad.xml")


def test_the_parser_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(xcsp3, "MOST_SECONDS", 0.001)
    with pytest.raises(InputError, match=r"parser needs more than 0\.001 s"):
        read_xcsp3(document(""), "slow.xml")


def test_the_parser_has_a_memory_limit():
    with limited_to(1), pytest.raises(InputError, match="parser needs more than 1 MB"):
        read_xcsp3(document(""), "large.xml")


@pytest.mark.slow
def test_public_instances_get_their_published_answers(corpora):
    with (corpora / "answers/problems.csv").open() as file:
        published = [row for row in csv.DictReader(file) if row["file"].startswith("xcsp3/")]
    unfinished = []
    for row in published:
        instance = read_xcsp3((corpora / "problems" / row["file"]).read_text(), row["file"])
        try:
            found = solvers.load("cpsat:max_deterministic_time=1").solve(instance, "optimal").grids
        except solvers.GaveUp:
            unfinished.append(row["file"])
            continue
        assert bool(found) == (row["answer"] != "none"), row
        assert not any(fault for values in found for fault in instance.check(values)), row
        if row["objective"]:
            assert instance.objective(found[0]) == int(row["objective"]), row
    assert len(unfinished) < len(published) / 3, unfinished


@pytest.mark.slow
def test_a_variable_may_be_named_like_a_keyword_of_flatzinc():
    file = FAULTS / "xcsp3/named_infinity.xml"
    with Path("flat.fzn").open("w") as flat:
        subprocess.run([*COMMAND, "convert", file, "--format", "fzn"], stdout=flat, check=True)
    command = [need_program("minizinc"), "--solver", "gecode", "flat.fzn"]
    solution = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert harness.validate(solution, file)


@pytest.mark.slow
def test_a_plugins_folder_does_not_hide_the_standard_library_from_the_parser(monkeypatch):
    Path("copy.py").write_text("raise RuntimeError('This is a file of the user.')\n")
    monkeypatch.syspath_prepend(Path.cwd())
    text = WARM_UP.format(type="CSP", objectives="")
    assert read_xcsp3(text, "a.xml").shown == 3
