"""Sudoku puzzles, their rules, and how cells and grids are written."""
