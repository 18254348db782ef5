"""Durations and dates of timers."""

from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal

import msgspec

from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import Sketch
from signoff_core.model.exact import JsonObject, Number
from signoff_core.model.messages import msg

MOST_REMINDERS = 100


def minutes(duration: str | None) -> Number:
    """An ISO 8601 duration, rounded up so that nothing fires early."""
    text = (duration or "").strip().upper()
    try:
        if weeks := text.removeprefix("P").removesuffix("W") if text.endswith("W") else "":
            length = 7 * msgspec.convert(f"P{weeks}D", timedelta)
        else:
            length = msgspec.convert(text, timedelta)
    except (msgspec.ValidationError, OverflowError):
        raise Unsupported(msg("convert.bad_duration", text=excerpt(duration or ""))) from None
    value = (Decimal(length // timedelta(milliseconds=1)) / 60_000).quantize(Decimal("1e-6"), ROUND_UP)
    return int(value) if value == int(value) else value.normalize()


def until(sketch: Sketch, element: str, moment: str | None, usual_zone: str) -> JsonObject:
    try:
        stated = datetime.fromisoformat((moment or "").strip())
    except ValueError:
        raise Unsupported(msg("convert.bad_time", text=excerpt(moment or ""))) from None
    if stated.tzinfo is None:
        zone = sketch.settings.setdefault("timezone", sketch.timezone or usual_zone)
        if sketch.timezone is None:
            sketch.report.changed(element, msg("convert.zone_assumed", time=moment, zone=zone))
    return {"targetTime": stated.isoformat()}
