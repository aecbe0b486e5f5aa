"""A game and its log: all that the rest of the program may ask of any game."""
