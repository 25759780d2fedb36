"""Calling a solver in another process, where it cannot take the harness down.

    in the harness:        limits -> process
    in the new process:    keeper -> worker -> timed_call -> the solver

The modules of the second line must start fast, so they do not import NumPy until they need it.
"""
