"""Signing in to the console: sessions, the ways to begin one, and the first run."""
