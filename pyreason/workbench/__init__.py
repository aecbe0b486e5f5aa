"""For editing rules: the faults in a file, what an edit changes, tests and profiles."""
