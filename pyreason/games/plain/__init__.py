"""A plain clingo program, which has no cell/2: each atom that it shows is a cell."""
