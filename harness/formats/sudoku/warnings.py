"""Checks for puzzles that can be read, but may not be what the file's author meant."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from harness.formats.options import RuleSet
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.variant_names import is_stated
from harness.records.blocks import Block

SPREADSHEET_DIGITS = 15


def pair_and_warn(blocks: Iterable[Block], context: ReadContext) -> Iterator[Block]:
    """Attach solutions that follow their puzzles, and warn of puzzles rounded by a spreadsheet.

    Both are skipped when grids are read for `validate`. Also warn of variants that the file names.
    """
    block = None
    for block in blocks:
        _warn_of_named_variants(block, int(block.lines[-1]), context)
        if not context.options.keep_out_of_range:
            block = _pair_with_solutions(block, context)
            _warn_of_rounding(block, context)
        yield block
    if block is not None:
        _warn_of_named_variants(block, math.inf, context)


def _warn_of_named_variants(block: Block, last_line: float, context: ReadContext) -> None:
    """Warn of each variant that is named up to this line, unless it is among the block's rules."""
    options, mentions = context.options, context.mentions.first
    if options.keep_out_of_range and options.rules is RuleSet.LATIN:
        return  # these grids are validated under the rules of other puzzles
    for variant in [variant for variant, each in mentions.items() if each.line <= last_line]:
        line, words = mentions.pop(variant)
        if not is_stated(variant, (rules := block.batch.rules).kinds):
            fix = f"add --rules {variant}" if variant in list(RuleSet) else "give it in JSON Lines"
            message = f"the file says {words!r}, but the puzzle is read as a {rules}"
            context.warn(line, f"{message}. If {variant} rules apply, {fix}")


def _pair_with_solutions(block: Block, context: ReadContext) -> Block:
    """If every second grid solves the one before it, as qqwing prints them, pair them up."""
    puzzles, grids = block.batch.cells[::2], block.batch.cells[1::2]
    if (
        len(block) % 2
        or block.solutions is not None
        or not grids.all()
        or puzzles.all(axis=1).any()
    ):
        return block
    if not ((puzzles == 0) | (puzzles == grids)).all():
        return block
    if len(block) == 2:
        context.warn(block.lines[1], "this grid solves the one before it, but is read as a puzzle")
        return block
    message = "every second grid solves the one before it, and so is read as its solution"
    context.warn(block.lines[1], message)
    return replace(block[::2], solutions=grids)


def _warn_of_rounding(block: Block, context: ReadContext) -> None:
    head, tail = np.hsplit(block.batch.cells, [SPREADSHEET_DIGITS])
    if block.batch.rules.size == 9 and not (filled := tail.any(axis=1)).all():
        for index in np.flatnonzero(~filled & (head[:, 0] > 0) & head[:, 9:].any(axis=1))[:1]:
            message = "no givens after cell 15: has a spreadsheet rounded this puzzle as a number?"
            context.warn(block.lines[index], message)
