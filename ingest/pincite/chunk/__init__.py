"""DoclingDocument to records."""
