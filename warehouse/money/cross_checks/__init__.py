"""The estimates against evidence that they were not computed from. A failure is shown, never tuned away."""
