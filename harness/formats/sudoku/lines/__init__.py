"""Files with a puzzle on each line."""
