"""The back-ends, and what a worker does with one."""
