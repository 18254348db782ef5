"""Running one effect."""

from decimal import Decimal
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec

from signoff_core import telemetry
from signoff_core.ports.runtime import Runtime
from signoff_core.services.delivery import repository
from signoff_core.services.delivery.effects import HANDLERS
from signoff_core.services.delivery.messages import StepMessage
from signoff_core.store.session import Session


def step(runtime: Runtime, text: str) -> None:
    """With no pending row, the effect is done or withdrawn. An early one keeps its row for the sweep."""
    message = msgspec.json.decode(text, type=StepMessage)
    session = Session(runtime, message.namespace)
    pending = repository.pending(session, message.name, message.due)
    if pending is None or pending.due > session.now:
        return
    effect = _decoder().decode(pending.effect)
    HANDLERS[type(effect)](session, effect)
    session.reset()
    repository.remove_pending(session, message.name, message.due)
    kind, instance_id = effect.__struct_config__.tag, getattr(effect, "instance_id", None)
    telemetry.log().info("effect", kind=kind, namespace=message.namespace, instance_id=instance_id)


@cache
def _decoder() -> msgspec.json.Decoder[Any]:
    kinds: list[Any] = list(HANDLERS)
    return msgspec.json.Decoder(reduce(or_, kinds), float_hook=Decimal)
