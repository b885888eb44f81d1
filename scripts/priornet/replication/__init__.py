"""The two papers' tables and figures, beside the published ones."""
