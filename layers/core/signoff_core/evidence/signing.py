"""The hash chain and the signature. Both are over canonical JSON, so layout and key order do not matter."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import IO

from msgspec import Raw

from signoff_core.evidence.format import FORMAT, Evidence, Link, Signature
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject

SIGNED_WHOLE_BYTES = 8 * 1024 * 1024
"""Ed25519 needs all that it signs in memory."""


def signer(private_key: bytes) -> Signature:
    """Return who signs with this key. `write` adds the value."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    public_key = Ed25519PrivateKey.from_private_bytes(private_key).public_key().public_bytes_raw()
    return Signature("Ed25519", public_key.hex(), fingerprint(public_key))


def fingerprint(public_key: bytes) -> str:
    return hashlib.sha256(public_key).hexdigest()


def write(evidence: Evidence, history: Iterable[Link], private_key: bytes, file: IO[bytes]) -> str:
    """Write the sealed file one link at a time, in place of `evidence.history`. Return the last link's hash."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    document: JsonObject = exact.to_json(evidence)
    file.write(exact.dumps(_without(_without(document, "history"), "signature"))[:-1] + b',"history":[')
    last, size = "", 0
    for link in map(exact.to_json, history):
        file.write(b"," if last else b"")
        link["hash"] = last = _hash_after(last, link)
        size += file.write(exact.dumps(link))
        document["history"] += [Raw(exact.canonical(link))] if size <= SIGNED_WHOLE_BYTES else []
    if size > SIGNED_WHOLE_BYTES:
        document["signature"]["over"], document["history"] = "last-hash", [{"hash": last}]
    document["signature"]["value"] = Ed25519PrivateKey.from_private_bytes(private_key).sign(_message(document)).hex()
    file.write(b'],"signature":' + exact.dumps(document["signature"]) + b"}")
    return last


def chain(history: list[JsonObject]) -> Iterator[str]:
    """Yield the hash that each link should have: of the one before, followed by its own content."""
    previous = ""
    for link in history:
        previous = _hash_after(previous, link)
        yield previous


def is_signed(document: JsonObject, signature: Signature) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        public_key, value = bytes.fromhex(signature.public_key), bytes.fromhex(signature.value)
        Ed25519PublicKey.from_public_bytes(public_key).verify(value, _message(document))
    except (InvalidSignature, ValueError):
        return False
    # The value cannot sign itself, so it has only one spelling.
    return value.hex() == signature.value and fingerprint(public_key) == signature.fingerprint


def _hash_after(previous: str, link: JsonObject) -> str:
    return hashlib.sha256(previous.encode() + exact.canonical(_without(link, "hash"))).hexdigest()


def _message(document: JsonObject) -> bytes:
    unsigned = {**document, "signature": _without(document["signature"], "value")}
    if unsigned["signature"].get("over") == "last-hash":
        unsigned["history"] = [link["hash"] for link in document["history"][-1:]]
    return FORMAT.encode() + b"\0" + exact.canonical(unsigned)


def _without(fields: JsonObject, name: str) -> JsonObject:
    return {key: value for key, value in fields.items() if key != name}
