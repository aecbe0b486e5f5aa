"""Running a notebook into a report. `kit` is what a notebook calls."""
