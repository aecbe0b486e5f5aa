"""Rule files as text: reading them safely, and what their syntax tells."""
