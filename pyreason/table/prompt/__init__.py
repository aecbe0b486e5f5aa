"""`pyreason play`: a log that is kept as the game goes on."""
