"""Users' files in, one checked data set out."""
