"""Checking, testing, pulling and applying projects."""
