"""The schedule that drives lost deliveries again."""

from typing import Any

from signoff_core.services.delivery.sweep import GRACE_MS, sweep
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> dict[str, int]:
    grace_ms, restarted = event.get("grace_ms", GRACE_MS), event.get("restarted", False)
    return {"redriven": sweep(runtime_for(context), grace_ms, restarted=restarted)}
