"""Data with a known network."""
