"""A figure with its range and inputs, and its wording."""
