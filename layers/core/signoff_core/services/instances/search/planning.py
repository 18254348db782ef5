"""Choosing the lists from which a search reads its candidates."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple, get_args

from signoff_core.conditions import Expr, tree
from signoff_core.conditions.scope import has_date_format
from signoff_core.engine.state import Status
from signoff_core.model import limits, words
from signoff_core.model.exact import Json
from signoff_core.model.people import Permission
from signoff_core.model.times import DAY, MINUTE, sortable
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.instances import numbers, terms, visibility
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.search.criteria import Criteria
from signoff_core.services.instances.search.merging import Known, Source, Union
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.spans import Span
from signoff_core.wire.grants import Right

_MOST_SOURCES = 15
_MOST_MOVED = 2000
_MOST_TERMS = 6
"""Further words of a search are only checked, and not looked up."""
_CHILD_LAG_MS = 2 * DAY
"""A sub-process's id carries the time at which its parent called it. Retries can make it start this much later."""


class Plan(NamedTuple):
    """A candidate is in each of `unions`, and its key lies between `low` and `high`."""

    unions: list[Union]
    low: str
    high: str


def plan(call: Call, criteria: Criteria, began: str | None) -> Plan:
    """`began` is when the list's first page was read, in sortable form.

    Without it, the plan misses no instance even if one ends during a read, although it may read more rows.
    """
    planner = _Planner(call, criteria)
    own = planner.own_lists()
    narrowing = planner.narrowing(sees_all=own is None or criteria.view == "started")
    if own is not None:
        # The caller's own lists go last, so that a cursor says nothing of other people's requests.
        return _by_age([*narrowing, own], criteria)
    if narrowing:
        return _by_age(narrowing, criteria)
    could_miss = began is None and "running" in criteria.statuses and len(criteria.statuses) > 1
    by_definition = None if could_miss else planner.by_definition(began)
    return by_definition or _by_age([planner.every(planner.definition_ids)], criteria)


def _by_age(unions: list[Union], criteria: Criteria) -> Plan:
    latest = [moment for moment in (criteria.started.before, criteria.ended.before) if moment is not None]
    return Plan(unions, _low(criteria.started.after), sortable(min(latest) + MINUTE) if latest else "~")


def _low(after: int | None) -> str:
    return "" if after is None else sortable(after - _CHILD_LAG_MS)


class _Planner:
    def __init__(self, call: Call, criteria: Criteria) -> None:
        self._call, self._criteria, self._stated = call, criteria, criteria.stated
        self.definition_ids: Collection[str] | None = call.session.definitions
        """The only definitions that can match, or None for any."""
        if criteria.definition:
            self.definition_ids = {criteria.definition.id}
        if criteria.view == "managed" and not visibility.reads_everything(call):
            if call.caller.user is None:
                call.caller.require(Permission.INSTANCES_READ)
            self.definition_ids = self._managed()

    def own_lists(self) -> Union | None:
        """Return the lists that make up the view, or None if it has every instance of `definition_ids`."""
        call, view = self._call, self._criteria.view
        if view == "managed" or (view == "all" and visibility.reads_everything(call)):
            return None
        if call.caller.user is None and view in ("all", "started"):
            if view == "all" and not call.caller.holds(Permission.INSTANCES_START):
                call.caller.require(Permission.INSTANCES_READ)
            return [self._rows(terms.of_credential(call.caller.credential_id or ""))]
        user = call.caller.person().id
        if view in ("started", "copied"):
            return self._started_by(user) if view == "started" else [Source(instances.COPIES.span(user))]
        managed = self._managed() if view == "all" else ()
        return [*self._involving(user), *(self.every(managed) if managed else ())]

    def narrowing(self, *, sees_all: bool) -> list[Union]:
        stated, unions = self._stated, [*self._words(), *self._values()]
        if unions and not sees_all:
            # These are candidates whatever they hold. Otherwise the place where a page stops would show a hidden value.
            hiding = Source(instances.SEARCH_ROWS.span(terms.HIDING), definition_ids=self._unmanaged)
            unions = [[*union, hiding] for union in unions]
        if stated.business_key:
            early = Source(instances.BY_BUSINESS_KEY.span(instances.hashed(stated.business_key)))
            unions.append([self._rows(terms.of_business_key(stated.business_key)), early])
        if stated.starter:
            unions.append(self._started_by(stated.starter))
        if stated.participant:
            unions.append(self._involving(stated.participant))
        return unions

    def by_definition(self, began: str | None) -> Plan | None:
        """Return None where it is cheaper to filter the list of all instances."""
        criteria, ids = self._criteria, self.definition_ids
        if ids is None and len(criteria.statuses) == len(get_args(Status)):
            return None
        ids = {each.id for each in lookup.every(self._call.session) if each.versions} if ids is None else ids
        spans: list[Span[Any]] = [
            instances.BY_DEFINITION.span(each, status) for each in sorted(ids) for status in criteria.statuses
        ]
        # Running instances are few among the others, so filtering the whole list for them would give empty pages.
        if criteria.statuses != ("running",):
            if len(spans) > _MOST_SOURCES:
                return None
            spans += [instances.ARCHIVED_BY_DEFINITION.span(each) for each in sorted(ids) if self._stated.archived]
        low = max(_low(criteria.started.after), "" if criteria.ended.after is None else sortable(criteria.ended.after))
        high = "~" if criteria.ended.before is None else sortable(criteria.ended.before)
        moved: list[str] = []
        if began and "running" in criteria.statuses:
            # An instance moves to the front as it ends, which is behind the cursor. So it keeps the place that it had,
            # which was its id.
            running = [instances.BY_DEFINITION.span(each, "running") for each in ids]
            ended = [span for span in spans if span not in running]
            moved = [
                position[-ID_LENGTH:]
                for span in ended
                for position in span.above(began).positions(self._call.session, _MOST_MOVED)
            ]
            spans = [*running, *(span.below(began) for span in ended)]
        return Plan([[Known(moved), *(Source(span, key_length=None) for span in spans)]], low, high)

    def every(self, definition_ids: Collection[str] | None) -> Union:
        spans: list[Span[Any]] = [
            instances.BY_AGE.span(),
            *([instances.ARCHIVED_BY_AGE.span()] if self._stated.archived else []),
        ]
        return [Source(span, definition_ids=definition_ids) for span in spans]

    def _managed(self) -> set[str]:
        return {each.id for each in self._definitions if allows(self._call, each, Right.MANAGE)}

    @property
    def _unmanaged(self) -> set[str]:
        return {each.id for each in self._definitions} - (self._managed() if self._call.caller.user else set())

    @cached_property
    def _definitions(self) -> list[Definition]:
        asked = self._criteria.definition
        return [asked] if asked else list(lookup.every(self._call.session))

    def _started_by(self, user: str) -> list[Source]:
        archived = [Source(instances.ARCHIVED_BY_STARTER.span(user))] if self._stated.archived else []
        return [Source(instances.BY_STARTER.span(user)), *archived]

    def _involving(self, user: str) -> list[Source]:
        spans: tuple[Span[Any], ...] = (
            instances.COPIES.span(user),
            instances.INBOX.span(user),
            instances.OTHER_TASKS.span(user),
        )
        archived = [self._rows(terms.of_participant(user))] if self._stated.archived else []
        return [*self._started_by(user), *map(Source, spans), *archived]

    def _words(self) -> list[Union]:
        q = self._criteria.q
        if not q:
            return []
        numbered = numbers.instance_with(self._call.session, q[: limits.ID_CHARACTERS])
        named: Union = [self._rows(terms.of_business_key(q)), *([Known([numbered])] if numbered else [])]
        wanted = dict.fromkeys(term for word in self._criteria.words for term in words.terms_of(word))
        # A longer word is likely to be rarer.
        return [[self._word(term), *named] for term in sorted(wanted, key=len, reverse=True)[:_MOST_TERMS]] or [named]

    def _word(self, term: str) -> Source:
        if len(term) == 1 and words.is_unspaced(term):
            return Source(instances.BY_CHARACTER.span(term), definition_ids=self.definition_ids)
        return self._rows(term)

    def _values(self) -> Iterator[Union]:
        """Yield the lists for each part of the condition that says which value a summary field has."""
        condition, definition = self._criteria.condition, self._criteria.definition
        if condition is None or definition is None or definition.latest_version is None:
            return
        schema = catalog.load(self._call.session, definition.id, definition.latest_version).process.schema
        is_conjunction = isinstance(condition, tree.Logic) and condition.op == "and"
        for part in (tree.children(condition) if is_conjunction else [condition])[:_MOST_TERMS]:
            path, values = _equality(part)
            # Dates are equal in more than one spelling.
            if ".".join(path) in definition.indexed_fields and values and not has_date_format(schema, path):
                yield [self._rows(terms.of_value(definition.id, ".".join(path), value)) for value in values]

    def _rows(self, term: str) -> Source:
        return Source(instances.SEARCH_ROWS.span(term), definition_ids=self.definition_ids)


def _equality(part: Expr) -> tuple[tree.Path, list[Json]]:
    """Return a field and the values to which the part limits it. Blank values have no rows, so they limit nothing."""
    match part:
        case tree.Compare("in", tree.Field(path), tree.Items(others)) if len(others) <= _MOST_SOURCES:
            pass
        case tree.Compare("==", tree.Field(path), other) | tree.Compare("==", other, tree.Field(path)):
            others = (other,)
        case _:
            return (), []
    values = [each.value if isinstance(each, tree.Const | tree.Truth) else None for each in others]
    return path, [] if None in values or "" in values else values
