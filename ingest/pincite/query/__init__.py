"""Reading a store: citations and search."""
