"""What needs a look: changes, the watch list, sources and the review queue."""
