"""The signals that rank chunks for a query, and their fusion."""
