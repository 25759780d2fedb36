"""Search annotations, as advice on branching. What has no counterpart is passed over."""

from collections.abc import Iterator

from harness.formats.instances.flatzinc.declarations import Declarations, Variable
from harness.formats.instances.flatzinc.syntax import Call, Value

CHOOSE = {
    **{name: name for name in ("first_fail", "anti_first_fail", "smallest", "largest")},
    "dom_w_deg": "dom_w_deg",
    "most_constrained": "first_fail",
}
VALUE = {
    **{f"indomain_{n}": f"indomain_{n}" for n in ("max", "median", "split", "reverse_split")},
    "indomain_middle": "indomain_median",
    "indomain_interval": "indomain_split",
}


def branchings(
    annotations: list[Value], declarations: Declarations
) -> Iterator[tuple[tuple[int, ...], str, str]]:
    waiting = annotations[::-1]
    while waiting:
        match waiting.pop():
            case Call("seq_search", [list(searches)]):
                waiting += reversed(searches)
            case Call("int_search" | "bool_search", [array, choose, value, *_]):
                terms = declarations.resolve(array)
                terms = terms if isinstance(terms, tuple) else (terms,)
                if variables := dict.fromkeys(t.number for t in terms if isinstance(t, Variable)):
                    yield (
                        tuple(variables),
                        CHOOSE.get(_name(choose), "input_order"),
                        VALUE.get(_name(value), "indomain_min"),
                    )


def _name(annotation: Value) -> str:
    return annotation if isinstance(annotation, str) else ""
