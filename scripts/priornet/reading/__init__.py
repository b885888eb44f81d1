"""From bytes to tables, for each format."""
