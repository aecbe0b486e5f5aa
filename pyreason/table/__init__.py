"""Help at a real table: the prompt and the page."""
