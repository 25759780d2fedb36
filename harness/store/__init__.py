"""The run folder. `schema` is the format; `writer` and `reader` are the only ways in and out."""
