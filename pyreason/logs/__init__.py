"""Reading text as people type and save it. Knows no game."""
