"""Grounding, consequences, counting and cores. Knows no game, and is the only importer of clingo."""
