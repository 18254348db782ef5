"""Everything that changes an instance. Each command loads it, calls the engine and saves it."""
