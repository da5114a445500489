"""Logic grids: zebra puzzles about a row of houses."""
