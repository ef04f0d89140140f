"""Changes to the ledger and the catalog: what each would do, storing it, and taking it back."""
