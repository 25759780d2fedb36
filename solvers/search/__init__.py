"""The solvers written for this project, from the slowest method to the fastest."""
