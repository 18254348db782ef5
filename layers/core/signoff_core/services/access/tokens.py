"""Bearer credentials. A token names its namespace and credential, so checking it is one read."""

import hashlib
import re
import secrets
from typing import NamedTuple

from msgspec import Struct

from signoff_core.model.people import Permission
from signoff_core.ports.table import Range
from signoff_core.store.slots import Slot, new_id

CREDENTIALS = Range("credentials")

_TOKEN = re.compile(r"sgn_([0-9a-f]{32})_([0-9a-f]{32})_[0-9a-f]{48}")


class Credential(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    token_hash: str
    permissions: tuple[Permission, ...]
    created_at: int
    user_id: str | None = None
    queues: tuple[str, ...] | None = None
    expires_at: int | None = None
    revoked_at: int | None = None


class Token(NamedTuple):
    namespace: str
    credential_id: str
    text: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


def credential_slot(credential_id: str) -> Slot[Credential]:
    return Slot(CREDENTIALS.pk, credential_id, Credential)


def mint(namespace: str) -> Token:
    credential_id = new_id()
    return Token(namespace, credential_id, f"sgn_{namespace}_{credential_id}_{secrets.token_hex(24)}")


def parse(text: str) -> Token | None:
    found = _TOKEN.fullmatch(text)
    return Token(found[1], found[2], text) if found else None
