"""Moving the tasks that a person holds when their out-of-office rule starts."""

from functools import partial

from msgspec.structs import replace

from signoff_core.engine import handover
from signoff_core.services.common.runner import repeatable
from signoff_core.services.delegations.repository import DELEGATIONS
from signoff_core.services.delegations.rules import MoveTasks
from signoff_core.services.instances.repository import INBOX
from signoff_core.services.instances.transaction import in_background
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session

_TASKS_AT_A_TIME = 25


def move_tasks(session: Session, effect: MoveTasks) -> None:
    if DELEGATIONS.get(session, effect.rule_id) is None:
        return
    positions = INBOX.span(effect.user_id).after(effect.after).positions(session, _TASKS_AT_A_TIME)
    for instance_id in dict.fromkeys(position[:ID_LENGTH] for position in positions):
        session.reset()
        repeatable(in_background)(session, instance_id, partial(handover.move_to_deputy, user_id=effect.user_id))
    if len(positions) == _TASKS_AT_A_TIME:
        _go_on(session, replace(effect, after=positions[-1]))


@repeatable
def _go_on(session: Session, effect: MoveTasks) -> None:
    effect.dispatch(session)
