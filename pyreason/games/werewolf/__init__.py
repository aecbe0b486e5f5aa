"""One Night Ultimate Werewolf."""
