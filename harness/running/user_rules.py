"""Finding the faults of a user's own rule before any solver meets them."""

from harness.records.errors import BrokenRule
from solvers import Rules
from solvers.model import Problem, Variables
from solvers.sudoku.rule_classes import is_built_in


def require_lowerable(rules: Rules) -> None:
    """Raise `BrokenRule` if a user's rule fails to lower itself, so that no solver is blamed."""
    for name, rule in rules.named_extras.items():
        if not is_built_in(type(rule)):
            variables = Variables([tuple(rules.values)] * rules.area)
            try:
                Problem.of(variables, rule.lower(rules, variables))
            except Exception as error:
                raise BrokenRule.of(name, "could not be lowered", error) from error
