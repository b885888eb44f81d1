"""bma-adaptive, the default method. docs/bma-adaptive.md has the model."""
