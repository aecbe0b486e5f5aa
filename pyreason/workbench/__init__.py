"""For editing rules: the shipped files, the faults in a file, and what an edit changes."""
