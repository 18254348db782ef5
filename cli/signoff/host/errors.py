"""What stops a hosting command."""

from signoff_core.model.errors import SignoffError


class HostError(SignoffError):
    """Its message tells the operator the cause, and what to do."""
