"""The tasks of the benchmark, its leaderboard and its plots."""
