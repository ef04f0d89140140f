"""A sentence to its clauses, quantities and times."""
