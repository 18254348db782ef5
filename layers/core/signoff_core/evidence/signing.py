"""The hash chain and the signature. Both are over canonical JSON, so layout and key order do not matter."""

import hashlib
from collections.abc import Iterator

from signoff_core.evidence.format import FORMAT, Evidence, Signature
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject


def signer(private_key: bytes) -> Signature:
    """Who signs with this key. `seal` adds the value."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    public_key = Ed25519PrivateKey.from_private_bytes(private_key).public_key().public_bytes_raw()
    return Signature("Ed25519", public_key.hex(), fingerprint(public_key))


def fingerprint(public_key: bytes) -> str:
    return hashlib.sha256(public_key).hexdigest()


def seal(evidence: Evidence, private_key: bytes) -> JsonObject:
    """The file's content, with its hashes and signature filled in."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    document: JsonObject = exact.to_json(evidence)
    for link, link_hash in zip(document["history"], list(chain(document["history"])), strict=True):
        link["hash"] = link_hash
    document["signature"]["value"] = Ed25519PrivateKey.from_private_bytes(private_key).sign(_message(document)).hex()
    return document


def chain(history: list[JsonObject]) -> Iterator[str]:
    """The hash that each link should have: of the one before, followed by its own content."""
    previous = ""
    for link in history:
        previous = hashlib.sha256(previous.encode() + exact.canonical(_without(link, "hash"))).hexdigest()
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


def _message(document: JsonObject) -> bytes:
    unsigned = {**document, "signature": _without(document["signature"], "value")}
    return FORMAT.encode() + b"\0" + exact.canonical(unsigned)


def _without(fields: JsonObject, name: str) -> JsonObject:
    return {key: value for key, value in fields.items() if key != name}
