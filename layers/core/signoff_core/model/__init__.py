"""Values that every other layer speaks in."""
