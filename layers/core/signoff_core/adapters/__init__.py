"""The ports, implemented once for AWS and once for a single machine."""
