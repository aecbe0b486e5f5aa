"""A package a game: its entries as facts, and its words. What follows from the facts is in `asp/`."""
