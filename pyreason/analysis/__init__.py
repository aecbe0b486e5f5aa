"""The sheet and its explanations, on the engine's terms alone."""
