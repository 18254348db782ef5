"""Out-of-office rules."""
