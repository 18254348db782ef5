"""Jobs. A new kind is a `Kind` in a file here, a request in `wire.jobs`, and a line in `kinds`."""
