"""Text for a field with a `pattern`, so that one required order number does not cost a gap its sample."""

import re
import string
from re import _parser
from typing import Any

_ALPHABET = string.ascii_letters + string.digits + string.punctuation + " "
_CLASSES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "WORD": r"\w", "NOT_WORD": r"\W", "SPACE": r"\s", "NOT_SPACE": r"\S"}
_LONGEST = 200


def text_matching(pattern: str, variation: int, shortest: int) -> str:
    """A guess, which validation then judges: look-arounds and back-references are passed over."""
    parsed = _parser.parse(pattern)
    text = _write(parsed, variation, 0)
    return text if len(text) >= shortest else _write(parsed, variation, shortest - len(text))


def _write(parts: Any, variation: int, extra: int) -> str:
    text = ""
    for op, argument in parts:
        match op.name:
            case "LITERAL":
                text += chr(argument)
            case "ANY" | "NOT_LITERAL":
                text += _ALPHABET[variation % len(_ALPHABET)]
            case "IN":
                text += _one_of(argument, variation)
            case "BRANCH":
                text += _write(argument[1][variation % len(argument[1])], variation, extra)
            case "SUBPATTERN":
                text += _write(argument[-1], variation, extra)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, body = argument
                times = min(least + extra, most, _LONGEST)
                text += _write(body, variation, 0) * times
                extra -= max(times - least, 0)
    return text[:_LONGEST]


def _one_of(members: Any, variation: int) -> str:
    listed = ""
    for op, argument in members:
        match op.name:
            case "LITERAL":
                listed += chr(argument)
            case "RANGE":
                listed += "".join(map(chr, range(argument[0], min(argument[1], argument[0] + _LONGEST) + 1)))
            case "CATEGORY":
                listed += "".join(re.findall(_CLASSES[argument.name.removeprefix("CATEGORY_")], _ALPHABET))
    if members[0][0].name == "NEGATE":
        listed = "".join(mark for mark in _ALPHABET if mark not in listed)
    return listed[variation % len(listed)] if listed else ""
