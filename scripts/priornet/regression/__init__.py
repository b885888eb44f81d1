"""Engines that explain one target gene at a time."""
