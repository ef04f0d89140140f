"""The market, reconciled: the assumed shares, moved as little as possible until the statements hold."""
