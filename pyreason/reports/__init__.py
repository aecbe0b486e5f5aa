"""Notebooks run into reports: `kit` is what a notebook calls, and `studies` the logic of the shipped ones."""
