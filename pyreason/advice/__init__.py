"""What to do next. `advise` picks a game's own adviser if it has one here, and the generic one if not."""
