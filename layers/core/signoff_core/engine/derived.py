"""What follows from an instance's data: computed fields, checks, duplicates, table rows and totals."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress

from signoff_core import conditions
from signoff_core.conditions import EvaluationError
from signoff_core.conditions.evaluation import same
from signoff_core.engine import keys, totals
from signoff_core.engine.events.controls import TableMatched, TotalReserved
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.keys import Claim
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import Instance, Reservation, TableUse
from signoff_core.model import labels, schemas
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg, verbatim


class Duplicate(StateConflict, InvalidArgument):
    """It is also bad input, so that whatever handles a worker's or a sub-process's bad data handles this too."""

    def __init__(self, message: Message, holder: str, field: str) -> None:
        super().__init__(message, field=field, reason="duplicate")
        self.holder = holder
        """Not among the details, since the caller may have no right to know of it."""


def computed(run: Run, data: Json, *, lenient: bool = False) -> Json:
    """Return the data with its computed fields worked out. One that needs a blank field is left blank.

    With `lenient`, so is one that fails in any other way, which suits a form that is still being filled in.
    """
    if not run.process.computed or not isinstance(data, dict):
        return data
    result = {field: value for field, value in data.items() if field not in run.process.computed}
    scope = run.with_data(result).scope()
    for name, formula in run.process.computed.items():
        with failure_as_error(), suppress(EvaluationError) if lenient else nullcontext():
            if (value := conditions.value_or_blank(formula.tree, scope)) is not None:
                result[name] = value
    return result


def bring_up_to_date(run: Run, data: JsonObject, actor: str | None = None, *, lenient: bool = False) -> None:
    """Replace the data and work out its computed fields, where that is nobody's edit and so voids nothing."""
    old, new = run.instance.data, computed(run, data, lenient=lenient)
    values = {field: value for field, value in new.items() if field not in old or not same(old[field], value)}
    if (removed := tuple(field for field in old if field not in new)) or values:
        run.emit(DataChanged(actor=actor, values=values, removed=removed))


def require_unwritten(run: Run, stated: JsonObject, before: JsonObject, result: JsonObject) -> None:
    """Refuse a value for a computed field, unless it is the one that the field had or now has."""
    for name in run.process.computed.keys() & stated.keys():
        if not same(stated[name], result.get(name)) and not same(stated[name], before.get(name)):
            raise InvalidArgument(msg("request.computed", field=labels.titled(run.schema(), [name])), field=name)


def check(run: Run, data: Json, before: Json = None) -> None:
    """Refuse data that fails a validation, repeats another instance, or cannot be reserved."""
    process = run.process
    claimed = claims(run, data)
    if not (process.validations or process.totals or claimed):
        return
    proposed = run.with_data(data)
    # Before the validations, since a repeated invoice may also be what breaks a budget.
    for claim in sorted(claimed - claims(run, before)):
        if holder := run.facts.holder_of(claim, run.state):
            fields = [labels.titled(run.schema(), field.split(".")) for field in claim.fields]
            raise Duplicate(msg("request.duplicate", fields=fields), holder, claim.fields[0])
    with failure_as_error():
        for name in process.totals:
            proposed.reservation(name)
        for formula, message in process.validations:
            # A check that turns on a blank fails, or leaving out the cost centre would get round its budget.
            if not conditions.meets(formula.tree, proposed.scope()):
                raise InvalidArgument(verbatim(message), reason="validation")


def record(run: Run) -> None:
    """Note the rows that now match and the amounts that are now reserved. `check` must have passed the data."""
    state = run.state
    for name in run.process.tables:
        use = TableUse(run.table_version(name), ())
        with suppress(EvaluationError):
            use = TableUse(use.version, run.facts.table(name, use.version).match(run.scope()))
        if use != state.tables.get(name):
            run.emit(TableMatched(table=name, table_version=use.version, rows=use.rows))
    wanted = {name: run.reservation(name) for name in run.process.totals} | inherited_reservations(run)
    reserve(run, wanted)
    # The instance may have migrated away from a total, or the latest version may have dropped it.
    for name, held in list(state.totals.items()):
        if name not in wanted and held.amount:
            run.emit(TotalReserved(total=name, key=held.by, amount=0, sum=None))


def reserve(run: Run, wanted: Mapping[str, Reservation]) -> None:
    for name, each in wanted.items():
        if each != run.state.totals.get(name):
            run.emit(TotalReserved(total=name, key=each.by, amount=each.amount, sum=each.sum))


def inherited_reservations(run: Run) -> dict[str, Reservation]:
    """Return the instance's part of the totals that the latest version has and its own does not.

    An amount that cannot be worked out adds nothing.
    """
    newest, found = as_newest(run, run.instance.data), dict[str, Reservation]()
    if newest is None:
        return found
    for name, formula in newest.process.totals.items():
        if name not in run.process.totals:
            with suppress(EvaluationError):
                found[name] = totals.part(name, formula, run.state, newest.scope(), run.facts)
    return found


def claims(run: Run, data: Json) -> set[Claim]:
    """Return the values in the data that must be unique, under the instance's own version or under the latest."""
    if data is None:
        return set()
    found = keys.claims(run.process.specification.settings.unique, data)
    if newest := as_newest(run, data):
        found |= keys.claims(newest.process.specification.settings.unique, newest.instance.data)
    return found


def as_newest(run: Run, data: Json) -> Run | None:
    """Return a run of the latest version on the data, with that version's defaults and computed fields.

    There is none if the instance is on that version, or if it has no rule that earlier instances come under.
    """
    newest = run.facts.newest(run.state)
    if newest is None or not (newest.totals or newest.specification.settings.unique) or not isinstance(data, dict):
        return None
    filled = schemas.with_defaults(newest.schema or {}, data)
    ahead = Run(newest, Instance(run.state, filled), run.now, run.facts)
    # A field that was typed in before it became computed keeps its value only where the formula gives none.
    return ahead.with_data(filled | computed(ahead, filled, lenient=True))
