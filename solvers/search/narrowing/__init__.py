"""How `table` solves anything but houses and cages: it narrows the domains after each choice.

Read `domains.py`, `propagators.py`, `propagation.py` and `branching.py`, then `search.py`.
"""
