"""Translations of a puzzle that several engines share."""
