"""Translations of a problem that several engines share."""
