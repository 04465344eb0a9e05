"""A reading in, the same reading out with its repairs, table links and findings."""
