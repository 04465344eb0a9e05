"""File to DoclingDocument."""
