"""What a conversion says about each element that it could not keep as it was."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from signoff_core.model.errors import Unprocessable
from signoff_core.wire.conversion import ConversionNote, NoteKind

_ORDER: tuple[NoteKind, ...] = ("blocked", "changed", "dropped")
_LONGEST_MESSAGE = 600
_ELEMENTS_NAMED = 20


class Unsupported(Exception):
    """A construct that cannot be carried over, and cannot be left out without changing who approves."""


class NotConvertible(Unprocessable):
    code = "NOT_CONVERTIBLE"


class Report:
    def __init__(self) -> None:
        self._notes: dict[ConversionNote, None] = {}

    def changed(self, element: str, message: str) -> None:
        self._add("changed", element, message)

    def dropped(self, element: str, message: str) -> None:
        self._add("dropped", element, message)

    def blocked(self, element: str, message: str) -> None:
        self._add("blocked", element, message)

    def left_out(self, element: str, settings: Iterable[str]) -> None:
        if names := ", ".join(dict.fromkeys(settings)):
            self.dropped(element, f"Not carried over: {names}")

    @contextmanager
    def about(self, element: str) -> Iterator[None]:
        """Note what is unsupported and go on, so that one run names every obstacle."""
        try:
            yield
        except Unsupported as obstacle:
            self.blocked(element, str(obstacle))

    @property
    def notes(self) -> list[ConversionNote]:
        return sorted(self._notes, key=lambda note: _ORDER.index(note.kind))

    def stop_if_blocked(self) -> None:
        if elements := list(dict.fromkeys(note.element for note in self._notes if note.kind == "blocked")):
            named = ", ".join(elements[:_ELEMENTS_NAMED])
            raise NotConvertible(f"The model cannot be converted, because of: {named}", report=self.notes)

    def _add(self, kind: NoteKind, element: str, message: str) -> None:
        self._notes[ConversionNote(kind, element[:_LONGEST_MESSAGE], message[:_LONGEST_MESSAGE])] = None
