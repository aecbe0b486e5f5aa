"""Cross-checks: a second statement of the games as CNF, and the C solver's sheets, transcripts and DIMACS files."""
