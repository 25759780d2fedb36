"""Reading, writing, generating and disguising puzzles."""
