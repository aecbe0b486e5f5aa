"""For the referees that are not yet ported."""

from pyreason.play.seeds import Seeds as Seeds
