"""Instances, which people know as requests."""
