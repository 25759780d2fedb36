"""The data that a report carries: as much of the run as fits."""

import json
import shlex
from dataclasses import asdict, dataclass

import numpy as np

from harness.analysis import challenge
from harness.analysis.commands import Shell, StoredAt, judging_flags, limit_flags, spec_of
from harness.analysis.measurements import Effort
from harness.analysis.objectives import Optimised, Reached
from harness.analysis.summary import Summary
from harness.formats.printable import printable
from harness.records.attempts import Array
from harness.records.blocks import noun_for
from harness.report import by_field, by_problem, palette
from harness.report.figure_data import FigureData, span_of, steps_of
from harness.report.page import packing
from harness.report.page.arrays import JUDGED, Kind
from harness.report.page.choosing import most_wanted
from harness.report.page.endings import Ending
from harness.report.page.launcher import Launcher
from harness.report.page.problems import described
from harness.report.views.text import Json, printable_json
from harness.store.reader import RunReader

ROOM = 4_500_000
"""In bytes. The rest of a page takes less than half a megabyte."""
ROOM_FOR_ATTEMPTS = 3_700_000
MOST_ATTEMPTS = 2_500_000
"""More would keep a browser busy for too long, however well they compress."""
RISING = ("index", "line")
"""These arrays are packed as the steps from each number to the next."""

MOST_SEEDS = 100


@dataclass(frozen=True)
class Contents:
    data: Json
    endings: list[Ending]
    is_complete: bool
    """Whether it has every attempt's time, so that the page can be filtered."""
    is_rounded: bool
    described: int
    """How many problems have their drawings and answers."""


def contents_of(figures: FigureData, shell: Launcher) -> Contents:
    run, summary, whole = figures.run, figures.summary, figures.attempts
    wanted = most_wanted(whole, [each.position for each in summary.standings])
    data, is_rounded = _all_attempts(figures, shell)
    details, indices = described(run, shell, whole, wanted), whole.arrays["index"]
    while True:
        attempts = data or _attempts(figures, shell, np.sort(wanted))
        kept = ",".join(f'"{index}":{details[index]}' for index in indices[wanted].tolist())
        both = attempts | {"details": packing.packed(f"{{{kept}}}".encode())}
        if (size := _size(both)) <= ROOM or len(wanted) <= 1:
            return Contents(both, whole.endings, data is not None, is_rounded, len(wanted))
        taken = _size(data) if data else 0
        wanted = wanted[: max(1, int(0.9 * len(wanted) * (ROOM - taken) / (size - taken)))]


def _size(data: Json) -> int:
    return len(json.dumps(data))


def _all_attempts(figures: FigureData, shell: Launcher) -> tuple[Json | None, bool]:
    """Every attempt, if those fit, and whether their times had to be rounded for that."""
    if (times := figures.attempts.arrays["times"]).size > MOST_ATTEMPTS:
        return None, False
    data = _attempts(figures, shell, None)
    if is_rounded := _size(data) > ROOM_FOR_ATTEMPTS:
        data["arrays"]["times"] = packing.packed_array(packing.rounded(times))
    return (data, is_rounded) if _size(data) <= ROOM_FOR_ATTEMPTS else (None, False)


def _attempts(figures: FigureData, shell: Launcher, problems: Array | None) -> Json:
    """The attempts on these problems, or on all. `script/data/run.js` reads this."""
    summary, whole, judged = figures.summary, figures.attempts, figures.judged("index")
    kept = whole if problems is None else whole.only(problems)
    arrays = dict(kept.arrays)
    names, goals = arrays.pop("name"), list(summary.measurements.optimised)
    about = _about(figures, shell) | {
        "kinds": [_kind(*each) for each in kept.kinds.items()],
        "endings": list(map(asdict, whole.endings)),
        "names": [name and printable(name) for name in names] if any(names) else None,
        "optimised": {
            int(judged[column]): _optimised(summary, column)
            for column in np.array(goals, int)[np.isin(judged[goals], arrays["index"])].tolist()
        },
        "figures": None if problems is None else printable_json(_figures(figures)),
    }
    arrays |= {name: np.diff(arrays[name], prepend=np.uint32(0)) for name in RISING}
    for key, values in summary.measurements.measures.items() if problems is None else ():
        arrays[f"measure {key}"] = on_all = np.full((len(values), len(whole)), np.nan, np.float32)
        on_all[:, whole.arrays["facts"] & JUDGED > 0] = values
    packed = {name: packing.packed_array(values) for name, values in arrays.items()}
    return {"about": packing.packed(shell.paths.as_json(about).encode()), "arrays": packed}


def _about(figures: FigureData, shell: Launcher) -> Json:
    run, summary = figures.run, figures.summary
    by_position = sorted(summary.standings, key=lambda standing: standing.position)
    models = list(run.models.values())
    return {
        "noun": summary.noun,
        "settings": asdict(run.settings),
        "solvers": [
            {
                "label": printable(standing.label),
                "model": printable(models[standing.entrant.rival]) if models else None,
                "caches": standing.cache_speed_up is not None,
                "colour": f"var(--solver-{standing.position % len(palette.COLOURS)})",
                "dashes": palette.DASHES[standing.position % len(palette.DASHES)],
            }
            for standing in by_position
        ],
        "ranked": [standing.position for standing in summary.ranked],
        "by": [str(each.field) for each in summary.scalings],
        "isSubset": not run.is_whole,
        "chosenBy": list(run.chosen_by),
        "replays": _replays(run, shell),
        "exportCommand": printable(shlex.join(shell.words("export", str(run.folder.absolute())))),
    }


def _kind(kind: Kind, efforts: list[Effort]) -> Json:
    return {
        **printable_json(kind._asdict()),
        "noun": noun_for([kind.family]),
        "efforts": list(map(_effort, efforts)),
    }


def _effort(effort: Effort) -> Json:
    counters = [[printable(name), *sums] for name, sums in effort.counter_sums.items()]
    seconds = {"build": effort.build_s, "total": effort.spent_s}
    return {"attempts": effort.solved_attempts, **seconds, "counters": counters}


def _figures(figures: FigureData) -> Json:
    """The records of the whole run's figures, for a page that cannot work them out."""
    summary = figures.summary
    return {
        "ranking": figures.ranking(),
        "phases": figures.phases(),
        "cactus": figures.cactus(),
        "profile": figures.profile(),
        "clues": {"rules": figures.commonest_rules, "points": figures.by_clues()},
        "isomorphs": figures.spreads(),
        "by": {str(each.field): by_field.records(summary, each) for each in summary.scalings},
    }


def _optimised(summary: Summary, column: int) -> Json:
    """What the page needs of an optimisation problem, to rank any of the solvers on it.

    JavaScript's numbers would round a large objective, so it is compared by its *level*: its place
    among all the objectives that were reached, where 0 is the best.
    """
    problem = summary.measurements.optimised[column]
    reached = [{each.objective for each in attempts} for attempts in problem.attempts]
    objectives = {objective for each in reached for objective in each if objective is not None}
    ordered = sorted(objectives, key=lambda objective: problem.goal.sign * objective)
    levels: dict[int | None, int] = {objective: level for level, objective in enumerate(ordered)}
    solvers = [
        {
            "text": by_problem.cell(summary, column, solver),
            "known": by_problem.known_cell(problem, solver),
            "proved": pooled.proved,
            "seconds": pooled.seconds if pooled.improvements else None,
            "level": levels.get(pooled.objective),
            "bestLevel": min((levels[o] for o in reached[solver] if o in levels), default=None),
            "objective": None if pooled.objective is None else f"{pooled.objective:,}",
            "bound": None if pooled.bound is None else _number(pooled.bound),
            "curve": _curve(problem, pooled, summary.settings.timeout),
            "steps": [
                (step["seconds"], step["objective"], step["event"], f"{step['objective']:,}")
                for step in steps_of(pooled)
            ],
        }
        for solver, pooled in enumerate(problem.pooled)
    ]
    return {"goal": str(problem.goal), "span": span_of(problem), "solvers": solvers}


def _number(value: int) -> Json:
    return {"value": value, "text": f"{value:,}"}


def _curve(problem: Optimised, reached: Reached, timeout: float) -> Json | None:
    """What its area is worked out from. Costs are measured from the best, to keep them small."""
    if problem.best is None or not reached.improvements:
        return None
    goal, (first_s, first) = problem.goal, reached.improvements[0]
    return {
        "first": goal.sign * (first - problem.best),
        "last": reached.cost(goal) - goal.sign * problem.best,
        "firstS": first_s,
        "endS": challenge.area_ends_s(reached, timeout),
        "excess": challenge.excess_over(reached.cost(goal), reached, goal, timeout),
    }


def _replays(run: RunReader, shell: Shell) -> list[list[list[str]]]:
    """For each solver and seed, the two parts of a command that reads a problem from the run.

    The script puts the choice of a problem between them, and any further flags after them.
    """
    settings = run.settings
    flags = limit_flags(settings.query, timed_out=False) + judging_flags(settings)
    first = StoredAt(run.folder, 0, 0, settings.seed)

    def parts(spec: str) -> list[str]:
        command = shell.replay_from_run(spec, settings.query, flags, first)
        return printable(command).split(" | sed -n 1p | ", 1)

    seeds = range(min(settings.seeds, MOST_SEEDS))
    return [[parts(spec_of(run, entrant, seed)) for seed in seeds] for entrant in run.entrants]
