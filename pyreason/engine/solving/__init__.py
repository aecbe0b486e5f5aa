"""clingo's solver on a ground program."""
