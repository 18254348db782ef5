"""The installation's secret key, which is kept apart from the table."""

import hmac
from typing import Protocol


class Vault(Protocol):
    def key(self, purpose: str) -> bytes:
        """Return 32 bytes that are always the same for that purpose, or raise `StoreFault`."""


def derived(secret: str, purpose: str) -> bytes:
    return hmac.digest(secret.strip().encode(), purpose.encode(), "sha256")
