"""What gives a sentence its dependency tree: the headline grammar, spaCy, Stanza, or the user's own trees."""
