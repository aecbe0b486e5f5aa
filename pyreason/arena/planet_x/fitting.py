"""Forwards `python -m pyreason.arena.planet_x.fitting BOARD` to the game's package."""

from pyreason.games.planet_x.arena.fitting import main

if __name__ == "__main__":
    main()
