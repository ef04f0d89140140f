"""Pages, feeds, PDFs and plain text, reduced to blocks and grids."""
