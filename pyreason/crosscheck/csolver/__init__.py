"""The C solver for Ultimate Detective, github.com/PHochmann/Cluedo: reading what it prints, and playing with it."""
