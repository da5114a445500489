"""Find still lifes, oscillators, spaceships and ancestors with SAT solvers."""

__version__ = "0.1.0"
