"""Stored JSON Schema forms and their versions."""
