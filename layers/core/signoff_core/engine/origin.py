"""Where a person's command came from, and how they proved who they are."""

from msgspec import Struct

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.times import MINUTE

RECENT_MS = 5 * MINUTE


class Origin(Struct, frozen=True):
    sign_in: str | None = None
    """How they signed in. None for a bearer token that is a credential, and with `Act-As-User`."""
    signed_in_at: int | None = None
    channel: str | None = None
    """The chat service in which they acted."""

    def require_recent_sign_in(self, now: int) -> None:
        """On this refusal the console asks the person to sign in again, and keeps what they typed."""
        if self.signed_in_at is None or now - self.signed_in_at > RECENT_MS:
            raise PermissionDenied(msg("session.not_recent", within=RECENT_MS), code="REAUTHENTICATION_REQUIRED")
