"""JSON: our own JSON Lines, and other people's lists and objects."""
