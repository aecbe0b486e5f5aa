"""The engine against plain enumeration, on seeded programs over clingo's whole input language."""
