"""The user's folder: its files, cache and settings."""
