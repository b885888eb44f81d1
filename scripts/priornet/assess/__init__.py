"""Networks against references."""
