"""The catalogue of public resources, and a reader for each."""
