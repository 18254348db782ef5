"""Running one effect."""

from decimal import Decimal
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.services.common import backoff
from signoff_core.services.common.runner import repeatable
from signoff_core.services.common.waiting import COMES_BACK_MS, NotYet
from signoff_core.services.delivery import messages, repository
from signoff_core.services.delivery.effects import HANDLERS
from signoff_core.services.delivery.messages import StepMessage
from signoff_core.store.outbox import PendingEffect
from signoff_core.store.session import Session


def step(runtime: Runtime, text: str) -> None:
    """With no pending row, the effect is done or withdrawn. An early one keeps its row for the sweep."""
    message = msgspec.json.decode(text, type=StepMessage)
    session = Session(runtime, message.namespace)
    pending = repository.pending(session, message.name, message.due)
    if pending is None or pending.due > session.now:
        return
    if pending.receiver and not message.outbound:
        # The scheduler knows only the step queue.
        messages.send(session, [pending])
        return
    try:
        _carry_out(session, pending)
    except (Contention, StoreFault, DeliveryFault):
        # These pass by themselves, and the queue brings the message again.
        raise
    except NotYet:
        session.reset()
        repeatable(_try_again)(session, pending, session.now + COMES_BACK_MS)
    except Exception as error:
        telemetry.log().exception("effect failed", namespace=session.namespace, effect=str(bytes(pending.effect)[:200]))
        session.reset()
        _put_off(session, pending, repr(error))
    session.reset()
    repository.remove_pending(session, message.name, message.due)


def _carry_out(session: Session, pending: PendingEffect) -> None:
    effect = _decoder().decode(pending.effect)
    HANDLERS[type(effect)](session, effect)
    kind, instance_id = effect.__struct_config__.tag, getattr(effect, "instance_id", None)
    telemetry.info("effect", kind=kind, namespace=session.namespace, instance_id=instance_id)


def _try_again(session: Session, pending: PendingEffect, due: int) -> None:
    session.outbox.dispatches.append(replace(pending, name=f"{pending.name[:32]}-{due}", due=due))


@repeatable
def _put_off(session: Session, pending: PendingEffect, reason: str) -> None:
    """Try a failed effect again later and later, and in the end set it aside."""
    failures = pending.failures + 1
    if due := backoff.retry_at(session.now, failures):
        _try_again(session, replace(pending, failures=failures), due)
    else:
        repository.set_effect_aside(session, pending, reason)


@cache
def _decoder() -> msgspec.json.Decoder[Any]:
    kinds: list[Any] = list(HANDLERS)
    return msgspec.json.Decoder(reduce(or_, kinds), float_hook=Decimal)
