"""Product milestones, from headlines."""
