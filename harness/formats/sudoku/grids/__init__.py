"""Files with a row on each line: grids drawn in text, and grids in tables."""
