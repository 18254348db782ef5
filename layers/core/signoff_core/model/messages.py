"""What Signoff tells a person: an id and parameters, which the catalogues in `messages/` put into words.

The id `task.missing` is in `messages/task.json`, which is read when one of its messages is first worded. The console
is built from the same files. docs/explanation/contributing.md describes an entry.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Protocol, TypedDict, runtime_checkable

from msgspec import Struct

from signoff_core.model import times

CATALOGUES = Path(__file__).parent.parent / "messages"

# The console shows a title, a label or a name for these. A program is given the quoted id.
NAMED_KINDS = frozenset({"step", "edge", "field", "user", "dept", "role", "post", "group", "process", "quoted"})
# The console has a label for these. A program is given the key as a file spells it.
KEY_KINDS = frozenset({"setting", "term"})
MEASURED_KINDS = frozenset({"number", "bytes", "duration", "time"})

_BYTE_UNITS = (("MiB", 1024 * 1024), ("KiB", 1024))
_TIME_UNITS = (("day", times.DAY), ("hour", times.HOUR), ("minute", times.MINUTE), ("second", times.SECOND))


class MessageFields(TypedDict):
    message_id: str
    message_params: dict[str, Any]


class RecordFields(MessageFields):
    message: str


class Message(Struct, frozen=True):
    id: str
    params: dict[str, Any]

    def __str__(self) -> str:
        """The English text that programs, logs and the command line are given."""
        entry = catalogue(self.id.partition(".")[0])[self.id]
        return _Wording().vformat(entry.get("api", entry["en"]), (), self.params)

    def __hash__(self) -> int:
        return hash(self.id)

    def sentence(self) -> str:
        """The English text on its own, with a capital unless it starts with a key or a parameter."""
        entry, text = catalogue(self.id.partition(".")[0])[self.id], str(self)
        return text if "api" in entry or entry["en"].startswith("{") else text[0].upper() + text[1:]

    def at(self, step: Any) -> "Message":
        """The same message about a node, whose title the console puts in front where the node is not on screen."""
        return Message(self.id, {**self.params, "at": _as_json(step)})

    def record(self) -> RecordFields:
        """`fields`, with the English text under `message`."""
        return {"message": self.sentence(), **self.fields()}

    def fields(self) -> MessageFields:
        """The keys that carry it in an error's `details`, a problem or an incident."""
        return {"message_id": self.id, "message_params": self.params}


def msg(message_id: str, /, **params: Any) -> Message:
    """A parameter is a JSON value, a node, a definition, another message, or a collection of these."""
    return Message(message_id, {name: _as_json(value) for name, value in params.items()})


def restored(message_id: str | None, params: dict[str, Any] | None) -> Message | None:
    """The message of a stored record, or None if it was stored without an id."""
    return Message(message_id, params or {}) if message_id else None


def stored(message_id: str | None, params: dict[str, Any] | None, text: str) -> Message:
    """The same, where a record without an id is left with its text."""
    return restored(message_id, params) or verbatim(text)


def verbatim(text: str) -> Message:
    """Words that are not ours to translate: a worker's, or those of a record that was stored without an id."""
    return msg("common.text", text=text)


def reason_of(error: BaseException) -> Message:
    """The message that a `ValueError` or the like was raised with. One from a library has only its own words."""
    given = error.args[0] if error.args else None
    return given if isinstance(given, Message) else msg("common.unreadable", text=str(error)[:300])


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = json.loads((CATALOGUES / f"{area}.json").read_bytes())
    return entries


@runtime_checkable
class _Keyed(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def title(self) -> str: ...


@runtime_checkable
class _Titled(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...


def _as_json(value: Any) -> Any:
    match value:
        case str() | int() | None:
            return value
        case Message():
            return value.fields()
        case Mapping():
            return {key: _as_json(part) for key, part in value.items()}
        case _Keyed():
            return {"id": value.key, "title": value.title}
        case _Titled():
            return {"id": value.id, "title": value.title}
        case Iterable():
            return [_as_json(part) for part in value]
    return value


class _Wording(Formatter):
    def format_field(self, value: Any, kind: str) -> str:
        if "|" in kind:
            one, several = kind.split("|")
            return one if (len(value) if isinstance(value, list) else value) == 1 else several
        if isinstance(value, list):
            item_kind, _, last = kind.partition("/")
            separator = {"or": " or ", "and": " and ", "lines": "; "}.get(last, ", ")
            return separator.join(self.format_field(each, item_kind) for each in value)
        if isinstance(value, dict) and "message_id" in value:
            return str(Message(value["message_id"], value["message_params"]))
        if isinstance(value, dict) and "id" in value:
            titled = kind == "titled" and value["title"] != value["id"]
            return f"{value['id']!r} ({value['title']})" if titled else self.format_field(value["id"], kind)
        return _plain(value, kind.partition("/")[0])


def _plain(value: Any, kind: str) -> str:
    if kind in NAMED_KINDS or kind == "titled":
        return repr(value)
    match kind:
        case "number":
            return f"{value:,}"
        case "bytes":
            unit, size = next((each for each in _BYTE_UNITS if value and value % each[1] == 0), ("bytes", 1))
            return f"{value // size:,} {unit}"
        case "duration":
            unit, size = next((each for each in _TIME_UNITS if value % each[1] == 0), ("millisecond", 1))
            return f"{value // size:,} {unit}{'' if value == size else 's'}"
        case "time":
            return times.to_datetime(value).isoformat()
    return str(value)
