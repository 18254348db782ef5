"""Running one errand."""

from decimal import Decimal
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec

from signoff_core import telemetry
from signoff_core.ports.runtime import Runtime
from signoff_core.services.delivery.errands import HANDLERS
from signoff_core.services.delivery.messages import Message
from signoff_core.store.outbox import pending_slot
from signoff_core.store.retry import transact
from signoff_core.store.session import Session


def step(runtime: Runtime, text: str) -> None:
    """With no pending row, the errand is done or withdrawn. An early one keeps its row for the sweep."""
    message = msgspec.json.decode(text, type=Message)
    session, slot = Session(runtime, message.namespace), pending_slot(message.name, message.due)
    dispatch = session.get(slot)
    if dispatch is None or dispatch.due > session.now:
        return
    errand = _decoder().decode(dispatch.errand)
    HANDLERS[type(errand)](session, errand)
    session.reset()
    transact(session, lambda: session.delete(slot), repeatable=True)
    kind, instance_id = errand.__struct_config__.tag, getattr(errand, "instance_id", None)
    telemetry.log().info("errand", kind=kind, namespace=message.namespace, instance_id=instance_id)


@cache
def _decoder() -> msgspec.json.Decoder[Any]:
    kinds: list[Any] = list(HANDLERS)
    return msgspec.json.Decoder(reduce(or_, kinds), float_hook=Decimal)
