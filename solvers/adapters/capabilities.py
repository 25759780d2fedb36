"""Which puzzles a plain function or a program takes, as declared by the options in its spec."""

from dataclasses import dataclass
from typing import Literal

from solvers.interface import Task
from solvers.sudoku.puzzle import Rules

RuleSet = Literal["classic", "diagonal", "latin", "jigsaw", "killer"]


@dataclass(kw_only=True)
class Capabilities:
    """The options `tasks`, `sizes` and `rules`.

    Without them, a solver is given every size and rule set, under the tasks `any` and `smallest`.
    """

    tasks: tuple[Task, ...] | None = None
    sizes: tuple[int, ...] | None = None
    rules: tuple[RuleSet, ...] | None = None

    def sees_rules(self) -> bool:
        """Whether it is told about regions and cages, which a bare grid does not show."""
        return False

    def declines(self, rules: Rules, task: Task) -> str | None:
        if task not in (self.tasks or (Task.ANY, Task.SMALLEST)):
            return f"does not take the task {task} (declare it with the option tasks={task})"
        if self.sizes and rules.size not in self.sizes:
            return f"does not take the size {rules.size}"
        if self.rules and not set(rules.kinds) <= set(self.rules):
            return f"does not take {' '.join(rules.kinds)} rules"
        if (rules.regions or rules.cages) and not self.sees_rules():
            return "is given a bare grid, which cannot show regions or cages"
        return None
