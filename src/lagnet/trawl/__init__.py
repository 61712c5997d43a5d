"""Integer-valued trawl processes for counts."""
