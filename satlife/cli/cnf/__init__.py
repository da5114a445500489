"""The commands for formulas and solvers."""
