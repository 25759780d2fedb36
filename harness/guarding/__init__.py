"""Guarding a solver from commit to commit: the commands `gate` and `history`."""
