"""From an engine's ranked edges to a network and its files."""
