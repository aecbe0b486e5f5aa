"""Whole games of The Search for Planet X: their maker, the table, the strategies and the referee."""
