"""One cluster's network, bottom-up: its shape, its bill, who is paid, and the break-even."""
