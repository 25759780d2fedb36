"""A solver has one colour and one kind of line in every figure, by its place in the run."""

COLOURS = (
    *("#332288", "#CC6677", "#117733", "#88CCEE", "#999933"),
    *("#882255", "#44AA99", "#DDCC77", "#AA4499", "#000000"),
)
"""Paul Tol's muted scheme and black, which stay apart under each common colour blindness."""
ON_DARK = (
    *("#9D8CFF", "#FF8FA3", "#3DB83D", "#88CCEE", "#BDBD2F"),
    *("#F07A1E", "#1FC2A7", "#F5E6B0", "#E83EE8", "#FFFFFF"),
)
"""For the page's dark theme. Wine turns orange, since lightened it would be pink like the rose."""
DASHES = ([1, 0], [7, 3], [2, 2], [8, 2, 2, 2], [4, 4], [12, 3], [6, 2, 1, 2, 1, 2])
"""These tell the solvers apart in greyscale. Seven of them and ten colours make 70 pairs."""


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]
