"""Moving running requests to another version."""
