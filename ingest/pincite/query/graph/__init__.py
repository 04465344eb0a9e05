"""The document graph, derived on demand from a retained document and its records. Nothing of it is stored."""
