"""Simulated games: the strategies that enter, the matches between them, and their results. It knows no game."""
