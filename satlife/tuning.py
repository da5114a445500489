"""Every constant that trades one cost against another, with its reason. None changes an answer."""

# The encoder. These shape the formula, so a saved search keeps its cubes only while they stay.

# A scan that reaches the next line this many cells behind meets contradictions sooner.
CELLS_BEHIND = 5
# Lines that come at a ship from its side cost as if this much longer: there the two scans draw.
SIDEWAYS_COST = 1.5
# A cell's neighbours span twice as many diagonals as rows, but few diagonals are long.
DIAGONAL_COST = 1.4
# A scan whose front may be empty loses to an equal one, and still beats one a cell longer.
NO_FRONT_COST = 0.9
# All prime clauses of a step propagate best, but beyond this many a cover of them is quicker.
MOST_PRIMES = 160
# Comparing more bits of a pattern with its image costs clauses and almost never decides anything.
BITS_COMPARED = 256
# A torus has an image for each shift. So many are compared, and they share so many bits, though
# each gets enough to tell most patterns apart.
MOST_IMAGES, BITS_IN_ALL, FEWEST_BITS = 1024, 8192, 16
# With more rows of constraints, looking for the moves that keep them takes longer than encoding.
MOST_CONSTRAINT_ROWS = 100_000
# Steps are stamped in batches, so that the arrays stay small and a time-out is noticed.
STEPS_PER_BATCH, UNKNOWN_STEPS_PER_BATCH = 4096, 512

# The size of a query, in cells of a known rule.

# A step of an unknown rule takes about this many times the clauses of a known one.
UNKNOWN_RULE_WEIGHT = 4
# This many comparisons of two cells take about the memory of one cell's rule.
COMPARISONS_PER_CELL = 16

# Easier queries.

# Smaller boxes and tiles hold too little to repay the encoding of an attempt.
SHORTEST_SIDE, SMALLEST_TILE = 5, 16
