"""Typed records on the item table, within one namespace."""
