"""The config file, and what one run makes of it."""
