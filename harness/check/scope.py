"""Which sizes, rules and tasks a solver is checked on."""

from dataclasses import dataclass

from harness.families.sudoku.generate import Recipe
from harness.formats.options import Variant
from harness.records.entrants import Entrant
from harness.records.errors import HarnessError
from solvers import Task

USUAL_SIZES = {
    Variant.CLASSIC: (9, 4, 6, 12, 16),
    Variant.DIAGONAL: (9,),
    Variant.LATIN: (5,),
    Variant.JIGSAW: (6,),
    Variant.KILLER: (6, 9),
}


@dataclass(frozen=True)
class Scope:
    """The tasks, sizes and rule sets to check. An empty tuple means all that the solver takes."""

    tasks: tuple[Task, ...] = ()
    sizes: tuple[int, ...] = ()
    variants: tuple[Variant, ...] = ()

    def of(self, entrant: Entrant) -> "Scope":
        """Fill in what the flags left open.

        A class can decline puzzles, so it is offered everything. A function or program cannot, so
        it gets what its spec declares, or else classic 9x9 under the task `any`.
        """
        if not is_function_or_program(entrant):
            return Scope(self.tasks or tuple(Task), self.sizes, self.variants or tuple(Variant))

        def declared(option: str, least: str) -> list[str]:
            return entrant.options[option].replace("none", least).split("+")

        return Scope(
            self.tasks or tuple(map(Task, declared("tasks", "any"))),
            self.sizes or tuple(map(int, declared("sizes", "9"))),
            self.variants or tuple(map(Variant, declared("rules", "classic"))),
        )

    def recipes(self) -> list[Recipe]:
        found, faults = [], []
        for variant in self.variants:
            for size in self.sizes or USUAL_SIZES[variant]:
                try:
                    found.append(Recipe(size=size, variant=variant))
                except HarnessError as error:  # For example, no boxes fit a 5x5 grid.
                    faults.append(error)
        if not found:
            raise faults[0]
        if not self.sizes and Variant.CLASSIC in self.variants:
            found.append(Recipe(size=6, box=(3, 2)))
        return found


def is_function_or_program(entrant: Entrant) -> bool:
    """Whether it is an adapter around a function or program."""
    return {"tasks", "sizes", "rules"} <= entrant.options.keys()
