"""Packing: shapes laid on a board without overlap."""
