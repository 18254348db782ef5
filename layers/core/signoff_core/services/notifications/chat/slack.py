"""Slack: its Web API, Block Kit, and signed callbacks. People's text is only ever put in `plain_text`."""

import hashlib
import hmac
import html
import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qs, urlencode

import msgspec
from msgspec import Struct

from signoff_core.model.errors import Unauthenticated
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import SECOND
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.notifications.chat import calls
from signoff_core.services.notifications.chat.workspace import Choice, Click, choices_of
from signoff_core.services.notifications.letters import Item, Letter
from signoff_core.services.notifications.wording import word
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatSettings

_REPLAY_SECONDS = 300
_TEXT_CHARACTERS = 3000


class _Named(Struct):
    id: str


class _Value(Struct):
    value: str | None = None


class _Action(_Value):
    action_id: str = ""


class _Container(Struct):
    channel_id: str
    message_ts: str


class _State(Struct):
    values: dict[str, dict[str, _Value]] = {}


class _Payload(Struct):
    user: _Named
    container: _Container
    actions: tuple[_Action]
    state: _State = msgspec.field(default_factory=_State)


def manifest(request_url: str) -> JsonObject:
    return {
        "display_information": {"name": "Signoff"},
        "features": {
            "bot_user": {"display_name": "Signoff"},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},
        },
        "oauth_config": {"scopes": {"bot": ["chat:write", "users:read", "users:read.email"]}},
        "settings": {"interactivity": {"is_enabled": True, "request_url": request_url}},
    }


class Slack:
    def __init__(self, session: Session, settings: ChatSettings) -> None:
        self._session, self._settings = session, settings

    def account_of(self, email: str) -> str | None:
        reply = self._call("users.lookupByEmail", urlencode({"email": email}), expected="users_not_found")
        return str(reply["user"]["id"]) if "user" in reply else None

    def post(self, account: str, letter: Letter) -> str:
        reply = self._call("chat.postMessage", {"channel": account, "unfurl_links": False, **_message(letter, "")})
        return f"{reply['channel']}/{reply['ts']}"

    def update(self, reference: str, letter: Letter, note: str) -> None:
        channel, _, ts = reference.partition("/")
        self._call("chat.update", {"channel": channel, "ts": ts, **_message(letter, note)}, "message_not_found")

    def read_callback(self, headers: Mapping[str, str], body: bytes) -> Click | JsonObject:
        stamp, secret = headers.get("x-slack-request-timestamp", "")[:12], self._settings.signing_secret or ""
        signature = "v0=" + hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, "sha256").hexdigest()
        is_fresh = stamp.isdecimal() and abs(int(stamp) - self._session.now // SECOND) <= _REPLAY_SECONDS
        if not is_fresh or not hmac.compare_digest(signature.encode(), headers.get("x-slack-signature", "").encode()):
            raise Unauthenticated(msg("chat.bad_signature"))
        try:
            payload = msgspec.json.decode(parse_qs(body.decode())["payload"][0], type=_Payload)
            choice = msgspec.json.decode(payload.actions[0].value or "", type=Choice)
        except (KeyError, ValueError):
            # Slack also reports a press of the link button, and checks the certificate with an empty call.
            return {}
        comment = payload.state.values.get("comment", {}).get("comment", _Value()).value or ""
        reference = f"{payload.container.channel_id}/{payload.container.message_ts}"
        return Click(hashlib.sha256(body).hexdigest(), payload.user.id, reference, choice, comment)

    def reply(self, text: str, *, decided: bool) -> JsonObject:
        """Slack shows nothing of the reply to a click, so the card itself says what happened."""
        return {}

    def _call(self, method: str, body: JsonObject | str, expected: str = "") -> JsonObject:
        url = f"{(self._settings.url or '').rstrip('/')}/{method}"
        reply = calls.call(self._session, "slack", "POST", url, body, self._settings.bot_token)
        if not reply.get("ok") and reply.get("error") != expected:
            raise DeliveryFault(f"Slack refused {method}: {reply.get('error')}")
        return reply


def _message(letter: Letter, note: str) -> JsonObject:
    blocks = [_section(letter.subject)] if letter.is_digest else []
    for item in letter.items:
        blocks += [_line(item, letter)] if letter.is_digest else _card(item, letter, note)
    blocks += [_section(word("more", letter.language))] * letter.has_more
    return {"text": html.escape(letter.subject, quote=False), "blocks": blocks}


def _card(item: Item, letter: Letter, note: str) -> Iterator[JsonObject]:
    yield {"type": "header", "text": _plain(item.title, 150)}
    yield _section(note or item.sentence)
    if fields := [_plain(f"{label}\n{value}", 2000) for label, value in (*item.facts, *item.summary)]:
        yield {"type": "section", "fields": fields}
    if item.remark:
        yield _section(item.remark)
    buttons = [_button(choice, letter) for choice in choices_of(item)]
    if buttons:
        box = {"type": "plain_text_input", "action_id": "comment", "multiline": True}
        label = _plain(word("comment", letter.language))
        yield {"type": "input", "block_id": "comment", "optional": True, "label": label, "element": box}
    if elements := [*buttons, *([_link(item, letter)] if item.link else [])]:
        yield {"type": "actions", "elements": elements}


def _line(item: Item, letter: Letter) -> JsonObject:
    facts = " · ".join(f"{label} {value}" for label, value in (*item.facts, *item.summary))
    section = _section(f"{item.label}: {item.title}\n{facts}\n{item.remark}".strip())
    return section | {"accessory": _link(item, letter)} if item.link else section


def _button(choice: Choice, letter: Letter) -> JsonObject:
    return {
        "type": "button",
        "action_id": choice.action,
        "style": "primary" if choice.action == "approve" else "danger",
        "text": _plain(word(choice.action, letter.language)),
        "value": msgspec.json.encode(choice).decode(),
    }


def _link(item: Item, letter: Letter) -> JsonObject:
    return {"type": "button", "action_id": "open", "text": _plain(word("open", letter.language)), "url": item.link}


def _section(text: str) -> JsonObject:
    return {"type": "section", "text": _plain(text)}


def _plain(text: str, most: int = _TEXT_CHARACTERS) -> JsonObject:
    """A cut must not split an entity."""
    escaped = html.escape(text, quote=False)
    if len(escaped) > most:
        escaped = re.sub(r"&[a-z]*$", "", escaped[: most - 1]) + "…"
    return {"type": "plain_text", "text": escaped or "-", "emoji": False}
