"""A stored model at work: its fits, what runs them on news, and the scores so far."""
