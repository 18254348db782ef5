"""Decision tables: reading their cells, matching a request, and finding gaps and overlaps."""
