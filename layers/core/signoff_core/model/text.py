"""A file's bytes as text."""

import codecs
import math
from typing import NamedTuple

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

# Offered every code page, the detector takes a short list of Chinese names for Korean, and Portuguese for Czech.
_CANDIDATES = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
# Windows writes GBK under the name GB2312, and GB18030 includes both.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "ascii": "utf-8", "utf-8-sig": "utf-8"}


class Decoded(NamedTuple):
    text: str
    encoding: str | None
    """None for UTF-8, which a report need not mention."""


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Read the bytes in the encoding given, or else in the one that they appear to have."""
    stated = encoding or _detect(data)
    try:
        name = codecs.lookup(stated).name
        name = _SUPERSETS.get(name, name)
        return Decoded(data.decode(name).removeprefix("\ufeff"), None if name == "utf-8" else name)
    except UnicodeError:
        raise InvalidArgument(msg("files.wrong_encoding", encoding=stated), field="encoding") from None
    except (LookupError, ValueError):
        raise InvalidArgument(msg("files.unknown_encoding", encoding=stated), field="encoding") from None


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # With no threshold UTF-8 stays among the matches, however odd its characters, whenever the bytes are valid UTF-8.
    matches = from_bytes(data, cp_isolation=_CANDIDATES, threshold=math.inf)
    names = [name for match in matches for name in match.could_be_from_charset]
    if not names:
        raise InvalidArgument(msg("files.not_text"), field="encoding")
    return "utf_8" if "utf_8" in names else names[0]
