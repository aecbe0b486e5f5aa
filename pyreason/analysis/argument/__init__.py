"""Arguments that a player can follow. They are found in the ground program, so they hold under any rules."""
