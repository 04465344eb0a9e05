"""A retained document in other formats."""
