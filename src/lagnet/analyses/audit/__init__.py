"""Which edges are real: null markets, the audited network and its stability."""
