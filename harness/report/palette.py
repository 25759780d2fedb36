"""A solver has one colour and one kind of line in every figure, by its place in the run."""

COLOURS = (
    *("#332288", "#CC6677", "#117733", "#88CCEE", "#999933"),
    *("#882255", "#44AA99", "#DDCC77", "#AA4499", "#000000"),
)
"""Paul Tol's muted scheme and black, which stay apart under each common colour blindness."""
ON_DARK = (
    *("#9D8CFF", "#E88A9A", "#4CBF6B", "#88CCEE", "#BDBD4F"),
    *("#D9569A", "#5FD0BC", "#F0E0A0", "#DD8FE0", "#FFFFFF"),
)
"""The same hues, light enough to show on the page's dark theme."""
DASHES = ([1, 0], [7, 3], [2, 2], [8, 2, 2, 2], [4, 4], [12, 3], [6, 2, 1, 2, 1, 2])
"""These tell the solvers apart in greyscale. Seven of them and ten colours make 70 pairs."""


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]
