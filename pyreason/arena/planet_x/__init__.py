"""Only forwards to `pyreason.games.planet_x.arena`."""
