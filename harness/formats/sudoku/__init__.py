"""Sudoku files: one reader for each group of similar formats, and the writers.

A reader finds the cells and passes them on as written, in a `Found`. What the symbols stand for,
and under which rules, is settled afterwards for the file as a whole, in `interpret`.
"""
