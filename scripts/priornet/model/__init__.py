"""The experiment, its design and the knowledge, as the methods take them."""
