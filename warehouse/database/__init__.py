"""The DuckDB file: writing it, and reading it back."""
