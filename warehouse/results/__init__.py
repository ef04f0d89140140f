"""One results day: what a vendor reported and guided, and what that moved."""
