"""The exit statuses."""

DONE, DISAGREED, BAD_INPUT, LIMIT_REACHED = range(4)
