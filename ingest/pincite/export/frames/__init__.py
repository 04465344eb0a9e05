"""A document as relational tables."""
