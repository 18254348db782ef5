"""Where mail addresses, mailed codes and the first-run link are kept."""

from msgspec import Struct

from signoff_core.store.items import Items


class MailCode(Struct, frozen=True):
    """The code itself is not stored. It follows from `seed` and the secret key."""

    seed: str
    address: str
    expires_at: int
    attempts_left: int
    sent_at: tuple[int, ...]
    """The mails of the last hour."""


class SetupLink(Struct, frozen=True):
    token_hash: str
    expires_at: int


ADDRESSES = Items(int, "address|{0}", "{1}")
"""By a digest of the address and the user's id, since when they have had it. A row outlives a change of address."""
MAIL_CODES = Items(MailCode, "sign-in-code|{0}")
SETUP_LINK = Items(SetupLink, "setup-link")
