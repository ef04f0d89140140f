"""What was said: one standing figure for each vendor line, market and event."""
