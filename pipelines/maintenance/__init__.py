"""Scripts that rewrite the project's own generated files."""
