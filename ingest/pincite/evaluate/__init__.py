"""Measuring a store on questions whose evidence is known."""
