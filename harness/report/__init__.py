"""Showing a run: in the terminal, as a page, as figures, and as rows and tables."""
