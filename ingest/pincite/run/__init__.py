"""Runs: the work that changes a store, and the processes that do it."""
