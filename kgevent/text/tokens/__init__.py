"""From raw text to sentences of tokens: cleaning, wire furniture, letter case, and the tree that parsers fill in."""
