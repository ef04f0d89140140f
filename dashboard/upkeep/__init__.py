"""The pages on which data is added, reviewed and traced."""
