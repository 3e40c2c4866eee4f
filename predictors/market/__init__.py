"""Trading days and prices: each exchange's hours, the checks on prices, and the moves that are predicted."""
