"""Each estimator's t-values, and the edges above the fixed threshold."""
