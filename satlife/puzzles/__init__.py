"""Board puzzles on the SAT layer."""
