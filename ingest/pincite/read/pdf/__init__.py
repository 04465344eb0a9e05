"""The fast engine: a PDF read from its words, fonts, rules and fills."""
