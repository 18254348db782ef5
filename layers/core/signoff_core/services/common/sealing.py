"""Encrypting the secrets that Signoff must be able to read again, so that a copy of the table does not give them away.

`place` says where a secret belongs, such as `webhook/<id>`. A secret that is copied to another place or namespace
does not open. The cipher is imported late, because most calls need no secret.
"""

import base64
import secrets

from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.store.session import Session

_PREFIX = "sealed1."
_NONCE_BYTES = 12


def is_sealed(text: str) -> bool:
    return text.startswith(_PREFIX)


def seal(session: Session, place: str, secret: bytes) -> str:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = secrets.token_bytes(_NONCE_BYTES)
    content = AESGCM(session.runtime.vault.key("sealing")).encrypt(nonce, secret, _binding(session, place))
    return _PREFIX + base64.urlsafe_b64encode(nonce + content).decode().rstrip("=")


def unseal(session: Session, place: str, sealed: str) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    cipher = AESGCM(session.runtime.vault.key("sealing"))
    try:
        content = base64.urlsafe_b64decode(sealed.removeprefix(_PREFIX) + "==")
        return cipher.decrypt(content[:_NONCE_BYTES], content[_NONCE_BYTES:], _binding(session, place))
    except (InvalidTag, ValueError):
        raise Unavailable(msg("session.wrong_key")) from None


def _binding(session: Session, place: str) -> bytes:
    return f"{session.namespace}|{place}".encode()
