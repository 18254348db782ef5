"""Whether a definition's earlier instances are still being brought under its new unique fields and totals."""

from msgspec.structs import replace

from signoff_core.model.messages import msg
from signoff_core.services.common.runner import repeatable
from signoff_core.services.common.waiting import NotYet
from signoff_core.services.definitions import changes, lookup
from signoff_core.services.definitions.effects import CountExisting
from signoff_core.services.definitions.repository import Definition
from signoff_core.store.session import Session


def require_ended(definition: Definition, total: str | None = None) -> None:
    """With `total`, only the counting towards that total matters."""
    for effect, began in () if definition.deleted else definition.counting:
        if total is None or total in effect.totals:
            # A process that only shares the total is not named, since the caller may not know of it.
            message = (
                msg("request.total_still_counting") if total else msg("request.still_counting", process=definition)
            )
            raise NotYet(message, began)


@repeatable
def note_end(session: Session, effect: CountExisting) -> None:
    definition = lookup.by_id(session, effect.definition_id)
    if definition and not definition.deleted:
        others = tuple(each for each in definition.counting if each[0].version != effect.version)
        changes.write_quietly(session, replace(definition, counting=others))
