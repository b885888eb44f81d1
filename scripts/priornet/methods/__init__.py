"""What each engine states of itself: its options, cost and needs. Nothing here loads an engine."""
