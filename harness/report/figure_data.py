"""The numbers behind each figure, thinned so that a million puzzles draw as fast as a hundred."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from harness.analysis import scores
from harness.analysis.columns import column
from harness.analysis.objectives import Optimised, Reached
from harness.analysis.result_arrays import median_over, puzzle_ids
from harness.analysis.summary import Standing, Summary
from harness.formats.printable import printable
from harness.records.attempts import Array
from harness.records.errors import HarnessError
from harness.report import words
from harness.report.by_solver import cell
from harness.report.page.arrays import JUDGED, AttemptArrays, arrays_of
from harness.report.page.paths import Paths
from harness.report.table import Table
from harness.store.reader import RunReader

CURVE_POINTS = 300
SCATTER_POINTS, HARDEST_POINTS = 2000, 300
MOST_GROUPS = 40
MOST_PANELS = 12
FLOOR = 1e-9
REACH = 4
"""An axis of objectives covers so many times the range that matters."""

Records = list[dict[str, Any]]


def _rounded(value: float) -> float:
    return float(f"{max(value, FLOOR):.4g}")


def _thinned(count: int) -> Array:
    """Choose indices below `count` to plot: evenly spread, with more among the slowest."""
    if count <= CURVE_POINTS:
        return np.arange(count)
    tail = count - np.geomspace(1, count, CURVE_POINTS // 3)
    return np.unique(np.concatenate([np.linspace(0, count - 1, CURVE_POINTS), tail]).astype(int))


@dataclass
class FigureData:
    run: RunReader
    summary: Summary
    paths: Paths = field(default_factory=Paths)

    @cached_property
    def attempts(self) -> AttemptArrays:
        """What the summary does not keep. It takes another pass over the store."""
        if not self.run.size:
            raise HarnessError(f"{self.run.folder}: has no problems, so there is nothing to draw")
        return arrays_of(self.run, self.summary.caching, self.paths)

    def judged(self, name: str) -> Array:
        """One of the arrays of the attempts, with the same problems as the summary's times."""
        arrays = self.attempts.arrays
        return arrays[name][..., arrays["facts"] & JUDGED > 0]

    @cached_property
    def by_rules(self) -> dict[str, list[slice]]:
        kinds, numbers = list(self.attempts.kinds), self.judged("kind")
        grouped: dict[str, list[slice]] = {}
        for _, span in self.summary.measurements.spans:
            grouped.setdefault(kinds[numbers[span.start]].rules, []).append(span)
        return grouped

    @cached_property
    def timed(self) -> list[Standing]:
        """The ranked solvers that solved something."""
        return [each for each in self.summary.ranked if each.solved]

    def times(self, standing: Standing) -> Array:
        times: Array = self.summary.measurements.times[standing.position]
        return times

    def ranking(self) -> Records:
        by_points = self.summary.by_points
        return [
            {"solver": solver_name(s)}
            | ({"points": s.points} if by_points else {"seconds": _rounded(s.par2_s or 0)})
            | {"text": cell(column("points" if by_points else "par2_s"), s, self.summary)}
            for s in self.summary.ranked
        ]

    def panels(self) -> list[Optimised]:
        """The optimisation problems to draw. The models, or else the families, take turns.

        Within each, those on which the solvers differ come first.
        """

        def objectives(problem: Optimised) -> set[int | None]:
            return {problem.pooled[s.position].objective for s in self.summary.ranked} - {None}

        measured, groups = self.summary.measurements, defaultdict[object, list[Optimised]](list)
        for kind, span in measured.spans:
            if (problem := measured.optimised.get(span.start)) and objectives(problem):
                groups[kind.family, kind.model].append(problem)
        ordered = (sorted(own, key=lambda it: len(objectives(it)) < 2) for own in groups.values())
        return [each for turn in zip_longest(*ordered) for each in turn if each][:MOST_PANELS]

    def steps(self, problem: Optimised) -> Records:
        return [
            {"solver": solver_name(standing)} | step
            for standing in self.summary.ranked
            for step in steps_of(problem.pooled[standing.position])
        ]

    def cactus(self) -> Records:
        records = []
        for standing in self.timed:
            times = np.sort(self.times(standing))[: standing.solved]
            records += [
                {"solver": solver_name(standing), "solved": at + 1, "seconds": _rounded(times[at])}
                for at in _thinned(len(times)).tolist()
            ]
        return records

    def profile(self) -> Records:
        """Dolan and Moré: the share of puzzles solved within a factor of the best time."""
        if len(self.timed) < 2:
            return []
        best, factors = scores.virtual_best(list(map(self.times, self.timed))), {}
        for standing in self.timed:
            solved = np.isfinite(times := self.times(standing))
            factors[solver_name(standing)] = np.sort(
                times[solved] / np.maximum(best[solved], FLOOR)
            )
        end = 1.2 * max(each[-1] for each in factors.values())
        return [
            {"solver": solver, "factor": _rounded(factor), "share": share / self.summary.puzzles}
            for solver, each in factors.items()
            for factor in np.unique([1, *np.maximum(each[_thinned(len(each))], 1), end]).tolist()
            for share in [int(np.searchsorted(each, factor, side="right"))]
        ]

    def scatter(self, across: Standing, up: Standing) -> Records:
        """The puzzles that both took: the hardest, and a sample of the rest."""
        times = np.array([self.times(across), self.times(up)])
        chosen = np.flatnonzero(~np.isnan(times).any(axis=0))
        chosen = chosen[np.argsort(-times[:, chosen].max(axis=0), kind="stable")]
        if len(chosen) > SCATTER_POINTS:
            rest = np.random.default_rng(0).permutation(chosen[HARDEST_POINTS:])
            chosen = np.concatenate([chosen[:HARDEST_POINTS], rest])[:SCATTER_POINTS]
        names, limit = puzzle_ids(self.run, self.judged("index")[chosen]), self.run.settings.timeout
        return [
            {"puzzle": printable(name)[-80:], "solver": solver_name(across if x <= y else up)}
            | {"x": _rounded(min(x, limit)), "y": _rounded(min(y, limit))}
            | {"is_unsolved": max(x, y) == np.inf}
            for name, (x, y) in zip(names, times[:, chosen].T.tolist(), strict=True)
        ]

    def phases(self) -> Records:
        return [
            {
                "solver": solver_name(standing),
                "phase": phase,
                "share": share,
                "mean": words.seconds(mean),
            }
            for standing in self.timed
            for phase, share, mean in (
                ("build", standing.build_share, standing.mean_build_s),
                ("search", 1 - standing.build_share, standing.mean_search_s),
            )
        ]

    @cached_property
    def commonest_rules(self) -> str | None:
        """Of the problems that have givens, if there are any."""
        clues = self.judged("clues")
        sizes = {
            rules: sum(span.stop - span.start for span in spans)
            for rules, spans in self.by_rules.items()
            if clues[spans[0].start] >= 0
        }
        return max(sizes, key=sizes.__getitem__, default=None)

    def by_clues(self) -> Records:
        """Median time by clue count. Only the commonest rules count, as sizes do not compare."""
        if self.commonest_rules is None:
            return []
        clues, alike = self.judged("clues"), np.zeros(self.summary.puzzles, bool)
        for span in self.by_rules[self.commonest_rules]:
            alike[span] = True
        step = 1 + int(np.ptp(clues[alike])) // 60
        records = []
        for low in np.unique(clues[alike] // step * step).tolist():
            group = alike & (clues // step * step == low)
            for standing in self.timed:
                (median,) = scores.percentiles(self.times(standing)[group], [50])
                if np.isfinite(median):
                    point = {"clues": low, "seconds": _rounded(median), "puzzles": int(group.sum())}
                    records.append({"solver": solver_name(standing)} | point)
        return records

    def spreads(self) -> Records:
        """The slowest isomorph's time over the fastest's, where a solver solved them all."""
        records = []
        for standing in self.timed if self.run.settings.isomorphs > 1 else ():
            times = median_over(self.judged("times")[standing.position], axis=1)
            if (solved := times[:, np.isfinite(times).all(axis=0)]).size:
                spread = solved.max(axis=0) / np.maximum(solved.min(axis=0), FLOOR)
                ends = map(_rounded, np.quantile(spread, [0, 0.25, 0.5, 0.75, 1]))
                box = dict(zip(("low", "q1", "median", "q3", "high"), ends, strict=True))
                records.append({"solver": solver_name(standing)} | box)
        return records

    def grouped(self, title: str, groups: dict[str, list[slice]]) -> Table:
        """The mean time of each solver in each group, and how many it solved if not all."""
        ranked, rows = self.summary.ranked, []
        for group, spans in list(groups.items())[:MOST_GROUPS]:
            size, cells = sum(span.stop - span.start for span in spans), []
            for standing in ranked:
                times = np.concatenate([self.times(standing)[span] for span in spans])
                solved = times[np.isfinite(times)]
                mean = words.seconds(float(solved.mean())) if len(solved) else words.NOTHING
                short = f" ({len(solved):,})" if 0 < len(solved) < size else ""
                cells.append(mean + "*" * (standing.amortised and len(solved) > 0) + short)
            rows.append([group, f"{size:,}", *cells])
        if len(groups) > MOST_GROUPS:
            rows.append([f"and {len(groups) - MOST_GROUPS:,} more", *[""] * (len(ranked) + 1)])
        return Table([title, f"{self.summary.noun}s", *(s.label for s in ranked)], rows)


def span_of(problem: Optimised) -> tuple[int, int] | None:
    """The lowest and the highest objective to draw, unless no solver found a solution.

    A first solution or a bound may be so far out that it would flatten all that matters: where
    the solvers ended, and how they got there.
    """
    sign = problem.goal.sign
    costs = sorted(sign * found for each in problem.pooled for _, found in each.improvements)
    if not costs:
        return None
    ends = [sign * each.objective for each in problem.pooled if each.objective is not None]
    best, bounds = costs[0], [sign * e.bound for e in problem.pooled if e.bound is not None]
    reach = REACH * max(max(ends) - best, costs[len(costs) // 4] - best, abs(best) // 50, 1)
    near = [cost for cost in costs + bounds if abs(cost - best) <= reach]
    low, high = sorted((sign * min(near), sign * max(near)))
    return low, high


def steps_of(reached: Reached) -> Records:
    """An attempt's improving solutions, and then its end. Nothing if it found no solution."""
    if not (found := reached.improvements):
        return []
    steps = [(found[k][0], found[k][1], "solution") for k in _thinned(len(found))]
    ending, (last_s, best) = "claimed optimal" if reached.proved else "stopped", found[-1]
    steps.append((max(reached.seconds, last_s), best, ending))
    return [
        {"seconds": _rounded(at), "step": number, "objective": objective, "event": event}
        for number, (at, objective, event) in enumerate(steps)
    ]


def solver_name(standing: Standing) -> str:
    return printable(standing.label)
