"""Finished instances, moved out of the table into one blob each, and back."""
