"""Differences in words."""

from collections.abc import Iterable, Iterator

from signoff.client import models
from signoff_core.model import exact
from signoff_core.model.exact import Json

_LONGEST = 160


def differences(changes: Iterable[models.VersionChange]) -> Iterator[str]:
    for change in changes:
        subject = {"node": f"step {change.id}", "edge": f"edge {change.id}", "form": f"form {change.id}"}.get(
            change.target
        )
        field = (change.field or "").removeprefix("data.")
        if not field:
            yield f"{subject} is {change.kind}"
            continue
        named = f"{subject}: {field}" if subject else field
        if change.kind == "changed":
            yield f"{named} changes from {_shown(change.before)} to {_shown(change.after)}"
        elif change.kind == "added":
            yield f"{named} gains {_shown(change.after)}"
        else:
            yield f"{named} loses {_shown(change.before)}"


def finding(found: models.Finding) -> str:
    return f"{found.number} {found.title}: " + "; ".join(map(_remark, found.remarks))


def _remark(remark: models.Remark) -> str:
    step, before, after = remark.node_title or remark.node_id, ", ".join(remark.before), ", ".join(remark.after)
    return {
        "added": f"would also go to {step} ({after or 'nobody'})",
        "removed": f"would not go to {step} ({before or 'nobody'})",
        "approvers": f"{step} would go to {after or 'nobody'} and not to {before or 'nobody'}",
    }.get(remark.outcome, remark.message)


def _shown(value: Json) -> str:
    text = f"`{value}`" if isinstance(value, str) else exact.dumps(value).decode()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
