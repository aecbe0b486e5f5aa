"""The ways to count, list or sample a ground program's worlds."""
