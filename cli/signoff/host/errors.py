"""What stops a hosting command."""


class HostError(Exception):
    """Its message tells the operator the cause, and what to do."""
