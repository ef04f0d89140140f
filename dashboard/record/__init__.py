"""The pages on what vendors and research firms have said."""
