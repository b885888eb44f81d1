"""Scaling, filtering and pooling."""
