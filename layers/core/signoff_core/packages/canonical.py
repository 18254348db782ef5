"""The container's canonical JSON, which is what Go's encoding/json writes.

Unlike the form behind a version's digest, it keeps each number's literal text and escapes HTML's characters.
"""

import hashlib
import json
import re
from typing import Any, NoReturn

import msgspec

_ESCAPES = {character.encode(): f"\\u{ord(character):04x}".encode() for character in "<>&\u2028\u2029"}
# An escaped backslash and a whole pair are matched too, so that neither is taken for a lone half.
_SURROGATE = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)


def canonical(text: str) -> str:
    """Raises `ValueError` when the text is not JSON."""
    value = json.loads(
        without_lone_surrogates(text), parse_int=msgspec.Raw, parse_float=msgspec.Raw, parse_constant=_refuse
    )
    return _escaped(msgspec.json.encode(value, order="sorted")).decode()


def in_field_order(model: Any) -> bytes:
    return _escaped(msgspec.json.encode(model))


def without_lone_surrogates(text: str) -> str:
    return _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], text)


def sha256(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _escaped(encoded: bytes) -> bytes:
    for raw, escape in _ESCAPES.items():
        encoded = encoded.replace(raw, escape)
    return encoded


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")
