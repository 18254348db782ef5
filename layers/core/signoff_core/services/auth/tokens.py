"""Bearer credentials. A token names its namespace and credential, so checking it is one read."""

import hashlib
import re
import secrets
from typing import NamedTuple

from signoff_core.store.ids import new_id

_TOKEN = re.compile(r"sgn_([0-9a-f]{32})_([0-9a-f]{32})_[0-9a-f]{48}")


class BearerToken(NamedTuple):
    namespace: str
    credential_id: str
    text: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


def mint(namespace: str) -> BearerToken:
    credential_id = new_id()
    return BearerToken(namespace, credential_id, f"sgn_{namespace}_{credential_id}_{secrets.token_hex(24)}")


def parse(text: str) -> BearerToken | None:
    found = _TOKEN.fullmatch(text)
    return BearerToken(found[1], found[2], text) if found else None
