"""Playing any game against the program."""
