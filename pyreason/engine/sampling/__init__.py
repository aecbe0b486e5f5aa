"""Odds for worlds that are too many to count. Each way of sampling states its error."""
