"""Klotski (Huarong Dao): sliding pieces on a board 4 wide and 5 high."""
