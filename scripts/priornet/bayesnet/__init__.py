"""Engines that sample whole graphs."""
