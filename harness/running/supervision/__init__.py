"""Getting exactly one attempt for each puzzle out of a solver, whatever the solver does.

`supervisor` is the way in. It gets a loaded worker from `lifecycle`, has `warm_up` prepare it, and
hands the puzzles to `one_by_one` or to `batches`.
"""
