"""Reading puzzles from files and Python values, and writing them as text."""
