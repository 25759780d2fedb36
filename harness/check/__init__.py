"""The regression gate: is this solver right? Speed is never held against it."""
