"""From statements to one settled figure per vendor, metric and period."""
