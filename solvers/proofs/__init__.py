"""Proving that a problem has no solution beyond those that are known."""
