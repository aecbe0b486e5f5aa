"""The Clue family: classic, Ultimate Detective, Master Detective, Kripke Clue and Generalized Clue."""
