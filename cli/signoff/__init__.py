"""Signoff: the command line, the embedded host and the client SDK."""
