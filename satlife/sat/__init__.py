"""CNF, solvers and the processes that run them. Knows nothing of automata."""
