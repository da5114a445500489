"""Formulas for a stretch of a strip. See encodings/ships.md."""
