"""The Search for Planet X: its log, and the sentences of its clues. The rules are in `asp/planet_x/`."""
