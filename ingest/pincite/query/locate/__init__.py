"""Finds a cell or a quote in a chunk, from its spans and the retained files of its own version."""
