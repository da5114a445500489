"""Many queries, and what the result of one implies for another."""
