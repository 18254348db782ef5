"""Values stored before their `format` or `dependencies` was enforced. They may stay until they are written."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from signoff_core.model import formats

if TYPE_CHECKING:
    from jsonschema import ValidationError

_Fault: TypeAlias = tuple[str | None, str]
"""The name of the field and the message. A row's position is left out, since rows can be moved."""


class OldFaults:
    def __init__(self, stored: Iterable["ValidationError"], defaults: Iterable[str]) -> None:
        """`stored` are the errors of the stored data, and `defaults` the texts that the schema itself fills in."""
        self._faults = {_fault(leaf) for error in stored for leaf in _leaves(error)}
        self._defaults = set(defaults)

    def excuse(self, error: "ValidationError") -> bool:
        if error.context:
            branches: dict[str | int, list[ValidationError]] = {}
            for each in error.context:
                branches.setdefault(each.relative_schema_path[0] if each.relative_schema_path else -1, []).append(each)
            return any(all(map(self.excuse, errors)) for errors in branches.values())
        if error.validator == "format":
            text = str(error.instance)
            is_old = text in self._defaults or _fault(error) in self._faults
            return is_old and formats.was_accepted(str(error.validator_value), text)
        return "dependencies" in error.absolute_schema_path and _fault(error) in self._faults


def _leaves(error: "ValidationError") -> Iterator["ValidationError"]:
    yield error
    for each in error.context or ():
        yield from _leaves(each)


def _fault(error: "ValidationError") -> _Fault:
    return next((step for step in reversed(error.absolute_path) if isinstance(step, str)), None), error.message
