"""Compiling a package's `kernel.entry` with numba, once, and calling it without numba."""
