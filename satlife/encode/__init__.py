"""From a query to clauses, and from a model back to cells."""
