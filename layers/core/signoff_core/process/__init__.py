"""A specification read into the typed graph that the engine runs and the checks examine."""
