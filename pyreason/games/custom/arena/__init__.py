"""A game of the user's own as a race: every seat works out the same secret alone, and the cheapest wins."""
