"""Reading and writing the problems of every family but Sudoku."""
