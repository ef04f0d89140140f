"""The pages on what has moved."""
