"""What a conversion says about each element that it could not keep as it was."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from signoff_core.model.errors import Unprocessable
from signoff_core.model.messages import Message, msg
from signoff_core.wire.conversion import ConversionNote, NoteKind

MODEL = "(model)"
"""The element of a note on the file as a whole."""

_ORDER: tuple[NoteKind, ...] = ("blocked", "changed", "dropped")
_LONGEST_EXCERPT = 200


class Unsupported(Exception):
    """A construct that cannot be carried over, and cannot be left out without changing who approves."""

    def __init__(self, reason: Message) -> None:
        super().__init__(str(reason))
        self.reason = reason


class NotConvertible(Unprocessable):
    code = "NOT_CONVERTIBLE"


def excerpt(text: object) -> str:
    """The file's own text, on one line and short enough to quote."""
    line = " ".join(str(text).split())
    return line if len(line) <= _LONGEST_EXCERPT else f"{line[: _LONGEST_EXCERPT - 3]}..."


def sentence(message: Message) -> str:
    text = str(message)
    return text[:1].upper() + text[1:]


class _Entry(NamedTuple):
    kind: NoteKind
    element: str
    message: Message
    field: str | None


class Report:
    def __init__(self) -> None:
        self.titles: dict[str, str] = {}
        self.provisional = False
        """Set while an open question may still change the graph, so that nothing is said that may turn out false."""
        self._entries: dict[tuple[str, str], _Entry] = {}

    def name(self, element: str, title: str | None) -> None:
        if title and title.strip():
            self.titles[element] = excerpt(title)

    def title_of(self, element: str) -> str:
        return self.titles.get(element) or excerpt(element)

    def changed(self, element: str, message: Message, *, field: str | None = None) -> None:
        """A note about a `field` is withdrawn if nothing reads that field in the end."""
        self._add(_Entry("changed", element, message, field))

    def dropped(self, element: str, message: Message) -> None:
        self._add(_Entry("dropped", element, message, None))

    def blocked(self, element: str, message: Message) -> None:
        self._add(_Entry("blocked", element, message, None))

    def left_out(self, element: str, settings: Iterable[str | Message]) -> None:
        if names := list({str(each): each for each in settings}.values()):
            self.dropped(element, msg("convert.left_out", settings=names))

    def withdraw(self, element: str) -> None:
        """Take back what was said about how an element behaves, since it is no longer in the graph."""
        self._entries = {k: e for k, e in self._entries.items() if (e.kind, e.element) != ("changed", element)}

    def withdraw_field(self, element: str, field: str) -> None:
        """Take back what was said about a field that the element no longer tests."""
        self._entries = {k: e for k, e in self._entries.items() if (e.element, e.field) != (element, field)}

    def keep_fields(self, read: Container[str]) -> None:
        self._entries = {k: e for k, e in self._entries.items() if e.field is None or e.field in read}

    @contextmanager
    def about(self, element: str) -> Iterator[None]:
        """Note what is unsupported and go on, so that one run names every obstacle."""
        try:
            yield
        except Unsupported as obstacle:
            self.blocked(element, obstacle.reason)

    @property
    def obstacles(self) -> list[str]:
        """The titles of the elements that stop the conversion."""
        return list(dict.fromkeys(self.title_of(e.element) for e in self._entries.values() if e.kind == "blocked"))

    @property
    def notes(self) -> list[ConversionNote]:
        return [
            ConversionNote(kind, excerpt(element), sentence(message), self.title_of(element), **message.fields())
            for kind, element, message, _ in sorted(self._entries.values(), key=lambda e: _ORDER.index(e.kind))
        ]

    def _add(self, entry: _Entry) -> None:
        if entry.kind == "blocked" or not self.provisional:
            self._entries[entry.element, str(entry.message)] = entry
