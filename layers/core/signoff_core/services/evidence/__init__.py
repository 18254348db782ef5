"""Exporting evidence, and the keys that sign it."""
