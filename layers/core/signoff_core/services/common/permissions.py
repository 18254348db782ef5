"""Permissions by name."""

from collections.abc import Iterable

from signoff_core.model.people import PERMISSION_ALIASES, Permission

_BY_NAME = {str(permission): permission for permission in Permission} | PERMISSION_ALIASES


def unknown(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in _BY_NAME]


def named(names: Iterable[str]) -> tuple[Permission, ...]:
    """The known ones, without aliases or repeats."""
    return tuple(dict.fromkeys(_BY_NAME[name] for name in names if name in _BY_NAME))
