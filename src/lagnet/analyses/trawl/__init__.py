"""Counts as trawl processes."""
