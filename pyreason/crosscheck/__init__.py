"""Cross-checks: a second statement of the games as CNF, and tests of other people's solvers and of what they print."""
