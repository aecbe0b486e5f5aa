"""Advice for One Night Ultimate Werewolf."""
