"""Simulated games. The modules here know no game; each family's package has a `referee.py` that sets `REFEREE`."""
