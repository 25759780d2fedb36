"""Getting exactly one attempt for each puzzle out of a solver, whatever the solver does."""
