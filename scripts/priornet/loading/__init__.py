"""From a user's tables to one checked data set."""
