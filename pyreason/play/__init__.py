"""One referee for every game: where a game stands, what a move does, and what each player then knows."""
