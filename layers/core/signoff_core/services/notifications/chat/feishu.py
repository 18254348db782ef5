"""Feishu and Lark: their Open API, version 2.0 cards, and encrypted callbacks. People's text is `plain_text`."""

import base64
import hashlib
import hmac
import threading
from collections.abc import Iterator, Mapping
from urllib.parse import quote

import msgspec
from cachetools import TTLCache
from msgspec import Struct

from signoff_core.model import exact
from signoff_core.model.errors import Unauthenticated
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.notifications.chat import calls
from signoff_core.services.notifications.chat.workspace import Choice, Click, choices_of
from signoff_core.services.notifications.letters import Item, Letter
from signoff_core.services.notifications.wording import word
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatSettings

_DIGEST_LINE_CHARACTERS = 120
"""A card holds 30 KB."""
# A token that Feishu hands out has at least half an hour left.
_TOKENS: TTLCache[tuple[str | None, ...], str] = TTLCache(64, ttl=20 * 60)
_TOKENS_LOCK = threading.Lock()


class _Encrypted(Struct):
    encrypt: str


class _Header(Struct):
    event_id: str = ""
    event_type: str = ""
    token: str = ""


class _Operator(Struct):
    open_id: str


class _Context(Struct):
    open_message_id: str


class _Action(Struct):
    value: Choice
    form_value: dict[str, str | None] = {}


class _Event(Struct):
    operator: _Operator
    context: _Context
    action: _Action


class _Callback(Struct):
    type: str = ""
    token: str = ""
    challenge: str = ""
    header: _Header = msgspec.field(default_factory=_Header)
    event: msgspec.Raw = msgspec.Raw(b"null")


class Feishu:
    def __init__(self, session: Session, settings: ChatSettings) -> None:
        self._session, self._settings = session, settings

    def account_of(self, email: str) -> str | None:
        found = self._call("POST", "contact/v3/users/batch_get_id?user_id_type=open_id", {"emails": [email]})
        return next((str(each["user_id"]) for each in found.get("user_list", ()) if each.get("user_id")), None)

    def post(self, account: str, letter: Letter) -> str:
        uuid = hashlib.sha256(f"{letter.id}|{account}".encode()).hexdigest()[:32]
        body = {"receive_id": account, "msg_type": "interactive", "content": _card(letter, ""), "uuid": uuid}
        return str(self._call("POST", "im/v1/messages?receive_id_type=open_id", body)["message_id"])

    def update(self, reference: str, letter: Letter, note: str) -> None:
        self._call("PATCH", f"im/v1/messages/{quote(reference, safe='')}", {"content": _card(letter, note)})

    def read_callback(self, headers: Mapping[str, str], body: bytes) -> Click | JsonObject:
        key, forged = self._settings.encrypt_key or "", Unauthenticated(msg("chat.bad_signature"))
        try:
            callback = msgspec.json.decode(_decrypted(body, key), type=_Callback)
        except ValueError:
            raise forged from None
        if not _same(callback.header.token or callback.token, self._settings.verification_token or ""):
            raise forged
        # Feishu does not sign the call with which it checks the address.
        if callback.type == "url_verification":
            return {"challenge": callback.challenge}
        signed = headers.get("x-lark-request-timestamp", "") + headers.get("x-lark-request-nonce", "") + key
        if not _same(hashlib.sha256(signed.encode() + body).hexdigest(), headers.get("x-lark-signature", "")):
            raise forged
        try:
            event = msgspec.json.decode(callback.event, type=_Event, strict=False)
        except msgspec.DecodeError:
            return {}
        action, click_id = event.action, hashlib.sha256(callback.header.event_id.encode()).hexdigest()
        comment = action.form_value.get("comment") or ""
        return Click(click_id, event.operator.open_id, event.context.open_message_id, action.value, comment)

    def reply(self, text: str, *, decided: bool) -> JsonObject:
        return {"toast": {"type": "success" if decided else "warning", "content": text}}

    def _call(self, method: str, path: str, body: JsonObject) -> JsonObject:
        data: JsonObject = self._checked(method, path, body, self._token()).get("data") or {}
        return data

    def _token(self) -> str:
        settings = self._settings
        key = (settings.url, settings.app_id, settings.app_secret)
        with _TOKENS_LOCK:
            token = _TOKENS.get(key)
        if token is None:
            body = {"app_id": settings.app_id, "app_secret": settings.app_secret}
            token = str(self._checked("POST", "auth/v3/tenant_access_token/internal", body)["tenant_access_token"])
            with _TOKENS_LOCK:
                _TOKENS[key] = token
        return token

    def _checked(self, method: str, path: str, body: JsonObject, token: str | None = None) -> JsonObject:
        url = f"{(self._settings.url or '').rstrip('/')}/open-apis/{path}"
        reply = calls.call(self._session, "feishu", method, url, body, token)
        if reply.get("code") != 0:
            raise DeliveryFault(f"Feishu refused the call: {reply.get('code')} {reply.get('msg', '')}")
        return reply


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode())


def _decrypted(body: bytes, key: str) -> bytes:
    from cryptography.hazmat.primitives import ciphers, padding

    content = base64.b64decode(msgspec.json.decode(body, type=_Encrypted).encrypt)
    cipher = ciphers.Cipher(
        ciphers.algorithms.AES(hashlib.sha256(key.encode()).digest()), ciphers.modes.CBC(content[:16])
    )
    decryptor, unpadder = cipher.decryptor(), padding.PKCS7(128).unpadder()
    return unpadder.update(decryptor.update(content[16:]) + decryptor.finalize()) + unpadder.finalize()


def _card(letter: Letter, note: str) -> str:
    if letter.is_digest:
        elements = [part for item in letter.items for part in _line(item, letter)]
        elements += [_text(word("more", letter.language))] * letter.has_more
    else:
        elements = list(_details(letter.items[0], letter, note))
    header = {"title": _plain(letter.subject if letter.is_digest else letter.items[0].title), "template": "blue"}
    card = {"schema": "2.0", "config": {"update_multi": True}, "header": header, "body": {"elements": elements}}
    return exact.dumps(card).decode()


def _details(item: Item, letter: Letter, note: str) -> Iterator[JsonObject]:
    facts = "\n".join(f"{label}: {value}" for label, value in (*item.facts, *item.summary))
    yield from (_text(text) for text in (note or item.sentence, facts, item.remark) if text)
    if buttons := [_button(choice, letter) for choice in choices_of(item)]:
        box = {"tag": "input", "name": "comment", "placeholder": _plain(word("comment", letter.language))}
        yield {"tag": "form", "name": "decision", "elements": [box, *buttons]}
    if item.link:
        yield _link(item, letter)


def _line(item: Item, letter: Letter) -> Iterator[JsonObject]:
    yield _text(f"{item.label}: {item.number} {item.title}"[:_DIGEST_LINE_CHARACTERS])
    if item.link:
        yield _link(item, letter)


def _button(choice: Choice, letter: Letter) -> JsonObject:
    return {
        "tag": "button",
        "name": choice.action,
        "type": "primary" if choice.action == "approve" else "danger",
        "text": _plain(word(choice.action, letter.language)),
        "form_action_type": "submit",
        "behaviors": [{"type": "callback", "value": msgspec.to_builtins(choice)}],
    }


def _link(item: Item, letter: Letter) -> JsonObject:
    opens = {"type": "open_url", "default_url": item.link}
    return {"tag": "button", "text": _plain(word("open", letter.language)), "behaviors": [opens]}


def _text(text: str) -> JsonObject:
    return {"tag": "div", "text": _plain(text)}


def _plain(text: str) -> JsonObject:
    return {"tag": "plain_text", "content": text}
