"""What the reconciliation does not settle: suppliers' lines, what is passed on, and the assumptions."""
