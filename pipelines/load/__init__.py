"""From the stores to a build's inputs, and the rebuild."""
