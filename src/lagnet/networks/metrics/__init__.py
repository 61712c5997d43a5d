"""Statistics of a network, given as a boolean matrix with row = source. Undefined ones are NaN."""
