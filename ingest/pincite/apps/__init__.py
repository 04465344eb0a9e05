"""Interfaces over `Store`. They hold no logic of their own."""
