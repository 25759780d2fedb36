"""From claims and evidence to verdicts. Nothing here knows of processes or terminals."""
