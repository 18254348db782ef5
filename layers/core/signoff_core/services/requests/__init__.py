"""Requests and their tasks."""
