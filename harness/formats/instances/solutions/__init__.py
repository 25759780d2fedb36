"""Reading solutions for `validate`: `splitting` finds them, and `values` says what each means."""
