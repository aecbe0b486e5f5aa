"""A user's own game in the arena: at one table under `players:`, and otherwise as a race in which each plays alone."""
