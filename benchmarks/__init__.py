"""`make bench`: each budget beside its peer, measured in one run."""
