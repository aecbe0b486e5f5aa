"""Generalized Clue in the arena: questions about any list of numbered cards, and a race to guess the hidden ones."""
