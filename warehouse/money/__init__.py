"""Who gets paid: estimates, bounds and scenarios. Pure functions: no network and no clock."""
