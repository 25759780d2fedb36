"""Running solvers where they can do no harm.

    executor (local or cluster) -> bench -> supervisor -> process | keeper -> worker -> solver

What stands right of the bar is in another process, and must start fast: no NumPy at import.
"""
