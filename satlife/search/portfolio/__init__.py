"""Easier queries and other solvers, which may find an answer and never prove anything."""
