"""Running totals: their rules, and their sums."""

from msgspec.structs import asdict

from signoff_core.conditions import numbers
from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import zone_names
from signoff_core.model.totals import STARTER_KEY, TotalRule
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.resources import control
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import LEDGERS, TOTALS, Ledger, StoredTotal
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.grants import Right
from signoff_core.wire.tables import Total, TotalSum


@command("total.save", "{name}")
def save(call: Call, name: str, rule: TotalRule) -> Total:
    return add(call, name, rule)


def add(call: Call, name: str, rule: TotalRule) -> Total:
    _check(name, rule)
    stored = TOTALS.get(call.session, name)
    if stored:
        require_match(call, _view(stored))
        if stored.rule == rule:
            return _view(stored)
        if stored.definitions:
            raise StateConflict(msg("total.in_use", total=name))
    before = exact.to_json(stored.rule) if stored else None
    control.require_review(call, Proposal("total", name, "content", before, exact.to_json(rule)))
    changed = audit.difference(before, exact.to_json(rule))
    return _view(TOTALS.change(call, name, StoredTotal(name, rule), "update" if stored else "create", **changed))


def get(session: Session, name: str) -> Total:
    return _view(TOTALS.find(session, name))


def page(session: Session, query: PageQuery) -> Page[Total]:
    return page_of_span(session, TOTALS.items.span(), query, _view)


def sums(call: Call, name: str, query: PageQuery) -> Page[TotalSum]:
    """For those who read every request, and for the managers of a definition that adds to the total."""
    session, total = call.session, TOTALS.find(call.session, name)
    using = filter(None, (lookup.by_id(session, each) for each in total.definitions))
    if not call.caller.holds(Permission.INSTANCES_MANAGE) and not any(
        allows(call, each, Right.MANAGE) for each in using
    ):
        call.caller.require(Permission.INSTANCES_READ)
    rule = total.rule

    def view(ledger: Ledger) -> TotalSum:
        amount = numbers.to_number(rule.sum_at(ledger.slots, rule.slot_of(rule.day_of(session.now))))
        return TotalSum(dict(zip(rule.by, ledger.by, strict=True)), ledger.period or None, amount)

    return page_of_span(session, LEDGERS.span(name), query, view)


def _check(name: str, rule: TotalRule) -> None:
    if not name.isidentifier() or len(name) > limits.ID_CHARACTERS:
        raise InvalidArgument(msg("total.bad_name"), field="name")
    if rule.timezone and rule.timezone not in zone_names():
        raise InvalidArgument(msg("setting.zone", name=rule.timezone), field="timezone")
    for field in rule.by:
        if field != STARTER_KEY and (field.startswith("$") or "" in field.split(".")):
            raise InvalidArgument(msg("total.bad_key", field=field), field="by")


def _view(stored: StoredTotal) -> Total:
    return Total(stored.name, **asdict(stored.rule))
