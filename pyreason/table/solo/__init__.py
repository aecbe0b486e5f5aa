"""The Search for Planet X against a bot, at the prompt."""
