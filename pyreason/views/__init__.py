"""Results for people: terminal, charts and HTML. A module named after a game's family draws that game its own way."""
