"""The pages on who gets paid, with their charts and forms."""
