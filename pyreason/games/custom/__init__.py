"""A game of the user's own: one rule file, and no Python."""
