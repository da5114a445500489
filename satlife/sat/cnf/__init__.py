"""Formulas: building them, and reading and writing them as DIMACS."""
