"""Secret tokens. Each names its namespace and its record, so checking it is one read."""

import hashlib
import re
import secrets

from msgspec import Struct

from signoff_core.store.ids import new_id

CREDENTIAL, SESSION, SETUP = "sgn", "sgs", "sgw"
"""The prefix of each kind."""

_TOKEN = re.compile(r"([a-z]{3})_([0-9a-f]{32})_([0-9a-f]{32})_[0-9a-f]{48}")


class BearerToken(Struct, frozen=True):
    namespace: str
    credential_id: str
    """Or the id of the session."""
    text: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


def mint(namespace: str, kind: str = CREDENTIAL, record_id: str = "") -> BearerToken:
    credential_id = record_id or new_id()
    return BearerToken(namespace, credential_id, f"{kind}_{namespace}_{credential_id}_{secrets.token_hex(24)}")


def parse(text: str, kind: str = CREDENTIAL) -> BearerToken | None:
    found = _TOKEN.fullmatch(text)
    return BearerToken(found[2], found[3], text) if found and found[1] == kind else None
