"""The instances that match a filter. Each is judged on what the caller may see of it, so no hidden value can match."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import attrgetter

from msgspec import UNSET

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, Scope, reads
from signoff_core.engine.state import Instance, State
from signoff_core.model import words
from signoff_core.model.exact import JsonObject
from signoff_core.model.times import sortable
from signoff_core.process import summaries
from signoff_core.services.common import pagination
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import ENOUGH
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import terms, views, visibility
from signoff_core.services.instances.bundles import DamagedArchive
from signoff_core.services.instances.repository import STUBS
from signoff_core.services.instances.search import merging, planning
from signoff_core.services.instances.search.criteria import Criteria
from signoff_core.services.instances.views import Opened
from signoff_core.services.resources import calendars
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.spans import Row

_READ_TOGETHER = 20
_BEGAN = "@"
"""A position is a key, this mark, and the time at which the first page was read."""
_ARCHIVE_READ_COST = 10
"""Fetching a file from the archive counts as reading this many instances."""


def matches(
    call: Call, criteria: Criteria, after: str, expected: int, *, exhaustive: bool = False
) -> Iterator[Row[Opened]]:
    """Yield the matches after a position, and `ENOUGH` once a call has read its share. It resets the call's session."""
    session, matcher = call.session, _Matcher(call, criteria)
    after, _, began = after.partition(_BEGAN)
    began = began or sortable(session.now)
    unions, low, high = planning.plan(call, criteria, None if exhaustive else began)
    heads = merging.common_keys(session, unions, low, min(after or high, high), expected)
    while batch := list(islice(heads, min(expected, _READ_TOGETHER))):
        session.reset()
        for head in filter(attrgetter("is_listed"), batch):
            matcher.prefetch(head.key[-ID_LENGTH:])
        for key, is_listed in batch:
            if is_listed and (opened := matcher.match(key[-ID_LENGTH:])):
                yield Row(key + _BEGAN + began, opened)
            if not is_listed or matcher.cost >= pagination.MOST_ROWS_READ:
                yield Row(key + _BEGAN + began, ENOUGH)
                return


class _Matcher:
    def __init__(self, call: Call, criteria: Criteria) -> None:
        self._call, self._criteria = call, criteria
        self.cost = 0

    def prefetch(self, instance_id: str) -> None:
        instances.prefetch(self._call.session, instance_id)
        if self._criteria.stated.archived:
            STUBS.prefetch(self._call.session, instance_id)

    def match(self, instance_id: str) -> Opened | None:
        self.cost += 1
        # The store has reported a damaged instance, and it must not hide the others.
        with suppress(Damaged, DamagedArchive):
            if instance := instances.load(self._call.session, instance_id):
                return self._live(instance)
            return self._archived(instance_id) if self._criteria.stated.archived else None
        return None

    def _live(self, instance: Instance) -> Opened | None:
        call, state, view = self._call, instance.state, self._criteria.view
        if not self._fits(state):
            return None
        seen = visibility.of(call, state, takes_part=view in ("started", "copied", "involved"))
        if seen is None or not self._has_words(state, seen.summary(instance.data)):
            return None
        opened = Opened(instance, seen)
        return opened if self._meets_condition(opened) else None

    def _archived(self, instance_id: str) -> Opened | None:
        stub = STUBS.get(self._call.session, instance_id)
        if stub is None or stub.outline is None or not views.knows_of(self._call, stub):
            return None
        if not self._fits(stub.outline) or not self._has_words(stub.outline, stub.summary):
            return None
        self.cost += _ARCHIVE_READ_COST
        opened = views.from_archive(self._call.session, instance_id)
        return opened if self._meets_condition(opened) else None

    def _fits(self, state: State) -> bool:
        call, criteria, stated, header = self._call, self._criteria, self._criteria.stated, state.header
        return (
            (criteria.definition is None or criteria.definition.id == header.definition_id)
            and stated.status in (UNSET, state.status)
            and stated.business_key in (UNSET, header.business_key)
            and criteria.started.holds(state.started_at)
            and criteria.ended.holds(state.ended_at)
            and (
                criteria.view != "managed"
                or visibility.reads_everything(call)
                or visibility.manages(call, header.definition_id)
            )
        )

    def _has_words(self, state: State, summary: JsonObject) -> bool:
        q, wanted, header = self._criteria.q, self._criteria.words, state.header
        if not q or q in (words.folded(header.number), words.folded(header.business_key or "")):
            return True
        values = summaries.texts(instances.process_of(self._call.session, state), summary)
        return bool(wanted) and words.has_all(
            terms.searched_texts(header.title, header.assigned_number, values), wanted
        )

    def _meets_condition(self, opened: Opened) -> bool:
        """An instance does not match where the condition reads a field that is hidden, blank or of another type."""
        condition, process = self._criteria.condition, opened.seen.process
        if condition is None:
            return True
        if not all(opened.seen.shows(path[0]) for path in reads.top_fields(condition, process.schema)):
            return False
        scope = Scope(
            opened.seen.filtered(opened.instance.data),
            schema=process.schema,
            zone=process.zone,
            calendar=partial(calendars.load, self._call.session),
        )
        with suppress(EvaluationError):
            return bool(conditions.meets(condition, scope))
        return False
