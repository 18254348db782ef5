"""A filter with its defaults filled in, its definition found and its condition checked."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from signoff_core import conditions
from signoff_core.conditions import Expr, tree
from signoff_core.engine.state import Status
from signoff_core.model import words
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg, reason_of
from signoff_core.model.times import to_ms
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.definitions.repository import VERSION_SUMMARIES, Definition
from signoff_core.services.instances import visibility
from signoff_core.services.instances.repository import ENDED
from signoff_core.store.session import Session
from signoff_core.wire.instances import InstanceFilter, View

_SEARCHING = (
    *("q", "starter", "participant", "where", "archived"),
    *("started_after", "started_before", "ended_after", "ended_before"),
)


class Period(NamedTuple):
    after: int | None
    before: int | None

    @classmethod
    def of(cls, *bounds: datetime | UnsetType) -> "Period":
        return cls(*(None if bound is UNSET else to_ms(bound) for bound in bounds))

    def holds(self, moment: int | None) -> bool:
        if moment is None:
            return self.after is None and self.before is None
        return (self.after is None or self.after <= moment) and (self.before is None or moment < self.before)


@dataclass(frozen=True)
class Criteria:
    stated: InstanceFilter
    view: View
    definition: Definition | None
    q: str
    words: list[str]
    started: Period
    ended: Period
    condition: Expr | None

    @classmethod
    def of(cls, call: Call, stated: InstanceFilter) -> "Criteria":
        definition = lookup.ever_existing(call.session, stated.definition) if stated.definition else None
        is_search = any(getattr(stated, name) for name in _SEARCHING)
        is_own_list = call.caller.user and not is_search and not visibility.reads_everything(call)
        return cls(
            stated=stated,
            view=stated.view or ("involved" if is_own_list else "all"),
            definition=definition,
            q=words.folded(stated.q),
            words=words.words_in(stated.q),
            started=Period.of(stated.started_after, stated.started_before),
            ended=Period.of(stated.ended_after, stated.ended_before),
            condition=_condition(call.session, definition, stated.where) if stated.where.strip() else None,
        )

    @property
    def statuses(self) -> tuple[Status, ...]:
        if self.stated.status:
            return (self.stated.status,)
        return ("running", *ENDED) if self.ended.holds(None) else ENDED


def _condition(session: Session, definition: Definition | None, text: str) -> Expr:
    """A mistyped field would find nothing, so the condition must make sense in at least one version."""
    # Only a search with a condition needs the checks.
    from signoff_core.checks import formulas
    from signoff_core.conditions.typecheck import BOOLEAN, faults_of

    if definition is None:
        raise InvalidArgument(msg("search.where_needs_definition"), field="where")
    try:
        condition = conditions.parse(text)
    except conditions.ParseError as error:
        raise InvalidArgument(msg("search.bad_where", fault=reason_of(error)), field="where") from None
    if any(isinstance(part, tree.Outside) for part in tree.walk(condition)):
        raise InvalidArgument(msg("search.where_reads_outside"), field="where")
    faults = []
    for version in VERSION_SUMMARIES.span(definition.id).records(session, 5):
        process = catalog.load(session, definition.id, version.version).process
        if not (found := faults_of(condition, BOOLEAN, formulas.data_shape(process), process.zone)):
            return condition
        faults += found
    if faults:
        raise InvalidArgument(msg("search.bad_where", fault=faults[0].message), field="where")
    return condition
