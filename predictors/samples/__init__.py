"""From news and prices to what a network reads: each stock's news, its labels, the splits and the batches."""
