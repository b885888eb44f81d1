"""What the engines regress: responses and regulators, less whatever moves them besides regulation."""
