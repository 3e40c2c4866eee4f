"""A dependency parser for headlines, whose grammar statistical parsers were not trained on."""
