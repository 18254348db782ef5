"""Exporting a definition as a package, and importing one in two steps: inspect, then apply."""
