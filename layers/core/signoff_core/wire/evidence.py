"""Evidence files, and the keys that sign them."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from signoff_core.wire.common import Strict


class EvidenceQuery(Strict, kw_only=True):
    """`json` is the signed file; `html` is a page of it to print."""

    format: Literal["json", "html"] = "json"


class EvidenceKey(Struct):
    """`public_key` is 32 bytes in hex, and `fingerprint` their SHA-256. The key with no `retired_at` signs now."""

    fingerprint: str
    algorithm: Literal["Ed25519"]
    public_key: str
    created_at: datetime
    retired_at: datetime | None


class EvidenceKeyResult(Struct):
    key: EvidenceKey
    deduplicated: bool
