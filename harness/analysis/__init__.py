"""Scores and comparisons: pure functions of stored rows. docs/scores.md defines them."""
