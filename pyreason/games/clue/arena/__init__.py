"""The referee and the strategies of Kripke Clue, classic Clue, Master Detective and Ultimate Detective."""
