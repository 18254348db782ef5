"""The numbers by which people know requests: `settings.number_format`, and the short code of one that has no format."""

import re
from datetime import date

from signoff_core.model.messages import msg

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_SEQUENCE = re.compile(r"\{seq(?::([1-9]|1[0-2]))?\}")
_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d"}
# Without I, L, O and U, which are misread or misheard.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_PAIRS = [first + second for first in _ALPHABET for second in _ALPHABET]


class NumberFormat:
    """Such as `PR-{year}-{seq:5}`."""

    def __init__(self, text: str) -> None:
        """Raises `ValueError` with the reason when the text is not a format."""
        if not text.isprintable() or text != text.strip():
            raise ValueError(msg("numbering.not_one_line"))
        parts = _SEQUENCE.split(text)
        if len(parts) != 3:
            raise ValueError(msg("numbering.needs_sequence", sequence="{seq}", example="PR-{year}-{seq:5}"))
        self._before, self._width, self._after = parts[0], int(parts[1] or 1), parts[2]
        for side in (self._before, self._after):
            rest = _PLACEHOLDER.sub(lambda found: "" if found[1] in _DATE_PARTS else found[0], side)
            if stray := re.search(r"\{[^{}]*\}|[{}]", rest):
                known = [f"{{{name}}}" for name in (*_DATE_PARTS, "seq", "seq:5")]
                raise ValueError(msg("numbering.unknown_placeholder", placeholder=stray[0], known=known))

    def around(self, today: date) -> tuple[str, str]:
        """Return the text before and after the sequence. Formats that agree on it share a counter."""
        before, after = (
            _PLACEHOLDER.sub(lambda found: today.strftime(_DATE_PARTS[found[1]]), side)
            for side in (self._before, self._after)
        )
        return before, after

    def number(self, today: date, sequence: int) -> str:
        return f"{sequence:0{self._width}}".join(self.around(today))


def short_code(hex_id: str) -> str:
    """Return eight letters and digits from the random end of an id, such as `K7M2-9XR4`."""
    bits = int(hex_id[-10:], 16)
    return f"{_PAIRS[bits >> 30]}{_PAIRS[bits >> 20 & 1023]}-{_PAIRS[bits >> 10 & 1023]}{_PAIRS[bits & 1023]}"
