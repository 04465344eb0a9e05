"""Documents in, validated chunk records out, each traceable to its line or table cell."""
