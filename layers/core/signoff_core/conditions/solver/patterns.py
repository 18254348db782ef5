"""Text for a field with a `pattern`, so that one required order number does not cost a gap its sample."""

import re
import string
from collections.abc import Iterator

_LONGEST = 200
_CODE_POINT = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2}))")
_TOKEN = re.compile(
    rf"""(?:(?P<open>\((?:\?(?:P<\w+>|<?[=!]|[a-zA-Z-]*:?))?)
         | (?P<anchor>[$^]|\\[AZbB])
         | (?P<atom>\[\^?\]?(?:\\.|[^\]])*\]|{_CODE_POINT.pattern}|\\.|[^|)])
         | [|)])
        (?:(?P<times>[*+?]|\{{(?:\d+|\d*,\d*)\}})[?+]?)?""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {"": "1", "?": "0,1", "*": "0,", "+": "1,"}


def text_matching(pattern: str, variation: int, shortest: int) -> str:
    """A guess, which validation then judges: look-arounds and back-references are passed over."""
    text, _ = _group(_TOKEN.finditer(pattern), variation, 0)
    return text if len(text) >= shortest else _group(_TOKEN.finditer(pattern), variation, shortest - len(text))[0]


def _group(tokens: Iterator[re.Match[str]], variation: int, extra: int) -> tuple[str, str]:
    """Reads up to the closing bracket. Gives the text of one alternative, and the group's quantifier."""
    alternatives = [""]
    for token in tokens:
        if token[0].startswith(")"):
            return alternatives[variation % len(alternatives)], token["times"] or ""
        if token["open"]:
            once, quantifier = _group(tokens, variation, extra)
            once = "" if token["open"].endswith(("=", "!")) else once
        elif token["atom"]:
            once, quantifier = _character(token["atom"], variation), token["times"] or ""
        else:
            alternatives += [] if token["anchor"] else [""]
            continue
        least, most = _bounds(quantifier)
        times = min(least + extra, most, _LONGEST)
        alternatives[-1] = (alternatives[-1] + once * times)[:_LONGEST]
        extra -= max(times - least, 0)
    return alternatives[variation % len(alternatives)], ""


def _bounds(quantifier: str) -> tuple[int, int]:
    least, comma, most = _SIGNS.get(quantifier, quantifier[1:-1]).partition(",")
    return int(least or 0), int((most or _LONGEST) if comma else least)


def _character(atom: str, variation: int) -> str:
    """Found by trying, so that `re` itself says what a class or an escape means."""
    named = _CODE_POINT.sub(lambda found: chr(int(found[1] or found[2], 16)), atom)
    try:
        fitting = re.findall(atom, string.printable + named)
    except re.error:
        return ""
    return str(fitting[variation % len(fitting)]) if fitting else ""
