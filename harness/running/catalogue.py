"""The registered backends, each asked in a worker what it is and what it takes."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from harness import __version__
from harness.records.settings import Limits
from harness.running.starting import describe_all
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers import Cage, Query, Rules, Task, registry
from solvers.families import Golomb

PROBES = {
    "classic 9x9": Rules.classic(9),
    "other sizes": Rules.classic(16),
    "diagonal": Rules(9, box=(3, 3), diagonal=True),
    "Latin": Rules(9),
    "jigsaw": Rules(9, regions=tuple(cell // 9 for cell in range(81))),
    "killer": Rules(9, box=(3, 3), cages=(Cage(3, (0, 1)),)),
}


def catalogue(warn: Callable[[str], None], variants: Mapping[str, Rules]) -> list[dict[str, Any]]:
    """`variants` has an example of each variant rule, by name."""
    entries, found = registry.entries(), []
    with ExitStack() as stack:
        supervisors = [
            stack.enter_context(Supervisor(registry.parse(name), Limits(), Supervision(warn)))
            for name in entries
        ]
        for supervisor, said in zip(supervisors, describe_all(supervisors), strict=True):
            about: dict[str, Any] = {"name": said.label, "default": entries[said.label].default}
            if isinstance(said, CannotLoad):
                found.append(about | {"available": False, "reason": said.reason})
                continue
            ours = f"sudoku-harness {__version__}" if said.trusted else ""
            about |= {"available": True, "about": said.about, "version": said.version or ours}
            about |= {"options": said.options, "takes": _takes(supervisor)}
            taken = [name for name, rules in variants.items() if _takes_any(supervisor, rules)]
            found.append(about | {"variants": taken, "other_families": _other_tasks(supervisor)})
    return found


def _takes(supervisor: Supervisor) -> str:
    taken = [
        (name, task)
        for name, rules in PROBES.items()
        for task in Task
        if task.on(rules) is task and not supervisor.declines(rules, Query(task, 1))
    ]
    rules, tasks = (list(dict.fromkeys(pair[part] for pair in taken)) for part in (0, 1))
    said = "any size and rule set" if len(rules) == len(PROBES) else ", ".join(rules)
    return f"{said}; {', '.join(tasks)}" if taken else "none of the usual puzzles"


def _other_tasks(supervisor: Supervisor) -> list[str]:
    """The tasks that it takes on a small problem of a family other than Sudoku."""
    return [str(task) for task in Task if not supervisor.declines(Golomb(3), Query(task, 1))]


def _takes_any(supervisor: Supervisor, rules: Rules) -> bool:
    return any(not supervisor.declines(rules, Query(task, 1).on(rules)) for task in Task)
