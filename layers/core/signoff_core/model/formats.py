"""The values of `format` that a schema may use, and what each accepts."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from functools import cache, partial

_TIME = r"\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:[0-5]\d)"
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_LABEL = r"[^\W_](?:(?:[^\W_]|-){0,61}[^\W_])?"
_MAILBOX = rf'(?:{_ATOM}(?:\.{_ATOM})*|"(?:[ !#-\[\]-~]|\\[ -~])*")@{_LABEL}(?:\.{_LABEL})*'
_LONGEST_MAILBOX = 254

EXAMPLES = {
    "date": "2030-01-{:02}",
    "date-time": "2030-01-{:02}T12:00:00Z",
    "time": "12:{:02}:00Z",
    "duration": "P{}D",
    "email": "person{}@example.com",
    "idn-email": "person{}@example.com",
    "hostname": "host{}.example.com",
    "idn-hostname": "host{}.example.com",
    "ipv4": "192.0.2.{}",
    "ipv6": "2001:db8::{}",
    "uri": "https://example.com/{}",
    "uri-reference": "/{}",
    "iri": "https://example.com/{}",
    "iri-reference": "/{}",
    "uri-template": "/{}/{{name}}",
    "uuid": "00000000-0000-4000-8000-{:012}",
    "json-pointer": "/{}",
    "relative-json-pointer": "0/{}",
    "regex": "a{}",
    "attachment": "{:032x}",
}
"""Every format that is checked, which is each of JSON Schema 2020-12 and one of ours. `{}` takes a number from 1."""

DISPLAYED = ("department", "multiline", "user")
"""Our formats that only choose the console's control."""


def accepts(name: str, text: str) -> bool:
    try:
        return bool(_COMMON[name](text) if name in _COMMON else _uncommon(name)(text))
    except ValueError:
        return False


def was_accepted(name: str, text: str) -> bool:
    """Whether stored data may hold the text, from the time when most formats were not checked and three loosely."""
    try:
        match name:
            case "date" | "attachment":
                return accepts(name, text)
            case "date-time":
                return datetime.fromisoformat(text).tzinfo is not None
            case "uuid":
                return _matches(r"(?i)[0-9a-f]{32}", re.sub("urn:|uuid:|[{}-]", "", text))
    except ValueError:
        return False
    return name != "email" or "@" in text


def _matches(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text, re.ASCII) is not None


def _is_mailbox(text: str) -> bool:
    return len(text) <= _LONGEST_MAILBOX and re.fullmatch(_MAILBOX, text) is not None


# These are on the path that starts a request, where the library below would add to a cold start.
_COMMON: dict[str, Callable[[str], object]] = {
    "date": lambda text: str(date.fromisoformat(text)) == text,
    "date-time": lambda text: _matches(rf"\d{{4}}-\d\d-\d\d[Tt]{_TIME}", text) and datetime.fromisoformat(text),
    "time": lambda text: _matches(_TIME, text) and time.fromisoformat(text.upper()),
    "email": lambda text: text.isascii() and _is_mailbox(text),
    "idn-email": _is_mailbox,
    "uuid": partial(_matches, r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    "attachment": partial(_matches, "[0-9a-f]{32}"),
}


@cache
def _uncommon(name: str) -> Callable[[str], bool]:
    import jsonschema_rs

    schema = {"format": name}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True, ignore_unknown_formats=False).is_valid
