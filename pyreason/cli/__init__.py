"""The command line: a thin file a command, each with `EXAMPLES`, `configure(parser)` and `run(arguments)`."""
