"""Scores and comparisons: pure functions of stored rows. docs/methodology.md defines each."""
