"""Storing an edit of a large field as its difference from the old value. Readers get whole values."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from operator import eq

from msgspec.structs import replace

from signoff_core import conditions
from signoff_core.engine.events.lifecycle import ApprovalsVoided, DataChanged
from signoff_core.engine.history import Entry
from signoff_core.model import exact
from signoff_core.model.exact import Json

_SMALL_BYTES = 512
_HOLDERS: dict[type, str] = {DataChanged: "values", ApprovalsVoided: "previous"}


def compacted(entry: Entry, before: Json) -> Entry:
    """`before` is the data as the entry's command found it."""
    deltas = []
    for position, event in enumerate(entry.events):
        for field, value in getattr(event, _HOLDERS[type(event)]).items() if type(event) in _HOLDERS else ():
            whole, old = exact.dumps(value), _value_of(field, before)
            if len(whole) > _SMALL_BYTES:
                delta = _difference(old, value)
                if len(exact.dumps(delta)) < len(whole) // 2 and exact.dumps(_applied(old, delta)) == whole:
                    deltas.append((position, field, delta))
    if not deltas:
        return entry
    return replace(
        _with_values(entry, [(position, field, None) for position, field, _ in deltas]), deltas=tuple(deltas)
    )


def expanded(
    entries: Iterable[Entry], from_the_start: Callable[[], Iterable[Entry]], submitted: Callable[[], Json]
) -> Iterator[Entry]:
    """Undo `compacted`. The earlier entries and the input are read only if there is a difference to apply."""
    data = None
    for stored in entries:
        if stored.deltas and data is None:
            data = submitted()
            for earlier in takewhile(lambda each, until=stored.seq: each.seq < until, from_the_start()):  # type: ignore[misc]
                data = _after(_whole(earlier, data), data)
        entry = _whole(stored, data)
        yield entry
        data = None if data is None else _after(entry, data)


def _whole(entry: Entry, before: Json) -> Entry:
    if not entry.deltas:
        return entry
    values = [(position, field, _applied(_value_of(field, before), delta)) for position, field, delta in entry.deltas]
    return replace(_with_values(entry, values), deltas=())


def _after(entry: Entry, data: Json) -> Json:
    for event in entry.events:
        data = event.applied_to(data) if isinstance(event, DataChanged) else data
    return data


def _with_values(entry: Entry, values: list[tuple[int, str, Json]]) -> Entry:
    events = list(entry.events)
    for position, field, value in values:
        holder = _HOLDERS[type(events[position])]
        events[position] = replace(events[position], **{holder: getattr(events[position], holder) | {field: value}})
    return replace(entry, events=events)


def _value_of(field: str, data: Json) -> Json:
    return data[field] if isinstance(data, dict) and field in data else conditions.lookup(data, tuple(field.split(".")))


def _difference(old: Json, new: Json) -> Json:
    """Values are compared as text, since Python takes `true` for 1 and 1.0 for 1.00."""
    if isinstance(old, dict) and isinstance(new, dict):
        changed = (key for key in new if key not in old or exact.dumps(old[key]) != exact.dumps(new[key]))
        return {
            "keys": {key: _difference(old.get(key), new[key]) for key in changed},
            "without": sorted(old.keys() - new),
        }
    if isinstance(old, list) and isinstance(new, list):
        was, now = list(map(exact.dumps, old)), list(map(exact.dumps, new))
        if len(old) == len(new):
            return {"items": [[at, _difference(old[at], new[at])] for at in range(len(old)) if was[at] != now[at]]}
        return _splice(was, now, new)
    return _splice(old, new, new) if isinstance(old, str) and isinstance(new, str) else {"value": new}


def _splice(was: Json, now: Json, new: Json) -> Json:
    head = sum(takewhile(bool, map(eq, was, now)))
    tail = sum(takewhile(bool, map(eq, reversed(was[head:]), reversed(now[head:]))))
    return {"from": head, "to": len(was) - tail, "with": new[head : len(new) - tail]}


def _applied(old: Json, delta: Json) -> Json:
    if "keys" in delta:
        without = set(delta["without"])
        kept = {key: value for key, value in old.items() if key not in without}
        return kept | {key: _applied(old.get(key), part) for key, part in delta["keys"].items()}
    if "items" in delta:
        parts = dict(delta["items"])
        return [_applied(item, parts[at]) if at in parts else item for at, item in enumerate(old)]
    return old[: delta["from"]] + delta["with"] + old[delta["to"] :] if "with" in delta else delta["value"]
