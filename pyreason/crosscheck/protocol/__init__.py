"""The solver protocol: a line of JSON for each position, and a line for its sheet."""
