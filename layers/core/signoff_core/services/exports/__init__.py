"""The files that an export job makes."""
