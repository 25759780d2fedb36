"""The plain data that every other folder passes around."""
