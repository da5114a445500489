"""Cube and conquer: a complete search by SAT alone."""
