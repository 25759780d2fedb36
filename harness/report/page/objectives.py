"""What the page needs of each optimisation problem, to rank any of the solvers on it."""

from typing import Any

from harness.analysis.summary import Summary
from harness.report import by_problem
from harness.report.figure_data import steps_of


def optimised(summary: Summary, column: int) -> dict[str, Any]:
    """JavaScript's numbers would round a large objective, so it is compared by its *level*.

    That is its place among all the objectives that were reached, where 0 is the best.
    """
    problem = summary.measurements.optimised[column]
    reached = [{each.objective for each in attempts} for attempts in problem.attempts]
    objectives = {objective for each in reached for objective in each if objective is not None}
    ordered = sorted(objectives, key=lambda objective: problem.goal.sign * objective)
    levels: dict[int | None, int] = {objective: level for level, objective in enumerate(ordered)}
    solvers = [
        {
            "text": by_problem.cell(summary, column, solver),
            "proved": pooled.proved,
            "seconds": pooled.seconds if pooled.improvements else None,
            "level": levels.get(pooled.objective),
            "bestLevel": min((levels[o] for o in reached[solver] if o in levels), default=None),
            "steps": [
                (step["seconds"], step["objective"], step["event"], f"{step['objective']:,}")
                for step in steps_of(pooled)
            ],
        }
        for solver, pooled in enumerate(problem.pooled)
    ]
    return {"goal": str(problem.goal), "solvers": solvers}
