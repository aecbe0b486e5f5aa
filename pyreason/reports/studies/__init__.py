"""The logic behind the shipped notebooks, a module each."""
