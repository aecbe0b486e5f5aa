"""What to do next, in any game: what each move would tell, a plan to the end, or a search for the win."""
