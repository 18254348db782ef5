"""Everything that reads instances and writes nothing."""
