"""Who gets paid next: the money lines carried forward, and the mix between them."""
