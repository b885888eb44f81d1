"""What the expression says of a pair: each kind as a log-likelihood ratio, and none inside another."""
