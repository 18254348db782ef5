"""Finished requests, moved out of the table into one blob each, and back."""
