"""Advice for the Clue family."""
