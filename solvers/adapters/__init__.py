"""Solvers that know nothing of this project: a plain function, or a program."""
