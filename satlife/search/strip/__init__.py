"""The complete search for ships of any length, by SAT alone. See docs/ships.md."""
