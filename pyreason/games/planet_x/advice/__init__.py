"""Advice for The Search for Planet X."""
