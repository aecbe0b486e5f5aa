"""A plain clingo program, which has no cell/2: each atom that it shows is a cell."""

NEEDED = "a game must define cell(Place, Item) and holds(Place, Item)"
