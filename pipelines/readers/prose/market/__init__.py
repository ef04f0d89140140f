"""Research firms' statements about a market."""
