"""The `check` command's hunt for a solver's bugs. Speed is never held against a solver here."""
