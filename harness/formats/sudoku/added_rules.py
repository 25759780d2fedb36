"""Joining rules that a file states in two places, such as pencilmarks and a region map."""

from dataclasses import replace

from harness.formats.sudoku.raw import BadPuzzle, RawPuzzles
from harness.formats.sudoku.rules_json import shared_rules
from solvers import Rules


def with_rules(puzzle: RawPuzzles, added: Rules, states_boxes: bool) -> RawPuzzles:
    """Add rules to those that a puzzle has. Only its boxes give way, to others that are stated."""
    if own := puzzle.rules:
        houses = own if puzzle.states_boxes and not states_boxes else added
        if own.regions and own.regions != houses.regions:
            raise BadPuzzle("the puzzle has two region maps, which differ")
        diagonal = own.diagonal or added.diagonal
        cages, extras = own.cages + added.cages, own.extras + added.extras
        try:
            added = shared_rules(own.size, houses.box, diagonal, houses.regions, cages, extras)
        except ValueError as error:
            raise BadPuzzle(str(error)) from None
    return replace(puzzle, rules=added, states_boxes=states_boxes or puzzle.states_boxes)
