"""From rules to a ground program, in a process that can be stopped."""
