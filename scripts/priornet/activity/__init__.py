"""How active each regulator is in each sample, and which activities change."""
