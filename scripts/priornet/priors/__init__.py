"""Edge priors built from public knowledge."""
