"""From prices to returns: reading, screening, residual returns, features and simulation."""
