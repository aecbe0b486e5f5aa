"""The command line, and its exit statuses."""

DONE, DISAGREED, BAD_INPUT, LIMIT_REACHED, INTERNAL_ERROR = range(5)
INTERRUPTED, PIPE_CLOSED = 130, 141
