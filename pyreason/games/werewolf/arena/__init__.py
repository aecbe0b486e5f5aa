"""One Night Ultimate Werewolf in the arena."""
