"""Which chunks belong together, and how they are written for a prompt."""
