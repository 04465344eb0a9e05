"""Tables on one page."""
