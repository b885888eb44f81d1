"""What every step needs, whatever it computes: errors, logs, files, seeds and compiled code."""
