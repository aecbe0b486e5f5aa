"""Games in which a few pieces each take one of many positions, as the ships of Battleships do."""
