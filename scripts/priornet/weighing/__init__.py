"""From knowledge and evidence to the probability of each edge."""
