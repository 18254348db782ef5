"""The evidence as a page to print. The template escapes everything, so whatever people wrote stays text."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import IO

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from msgspec import UNSET
from msgspec.structs import asdict

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.tasks import Voted
from signoff_core.evidence.format import Evidence, Link, Version
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.model.specification import read_specification
from signoff_core.process import cells

CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_BOOKKEEPING = frozenset(
    ("node.entered", "node.left", "join.reached", "task.opened", "task.suspended", "separation.noted", "votes.kept")
)
_PEOPLE = ("assignee", "user", "users", "deputy_for")
_DETAILS = (
    *("by", "cause", "reason", "target", "position", "values", "removed", "previous", "from_version", "version"),
    *("name", "queue", "child_id", "status", "resolution", "message", "comment", "material"),
    *("table", "table_version", "rows", "total", "key", "amount", "sum", "sign_in", "channel"),
)


def write(evidence: Evidence, history: Iterable[Link], last_hash: str, file: IO[bytes]) -> None:
    """`history` stands in for `evidence.history`, and is read one link at a time."""
    request = evidence.request
    versions = [(version.version, version.published_at, version.content_digest) for version in evidence.versions]
    pieces = _template().generate(
        title=request.title,
        content_policy=CONTENT_POLICY,
        overview=_overview(evidence),
        data=request.data.items() if isinstance(request.data, dict) else [("Value", request.data)],
        controls=list(_controls(next(v for v in evidence.versions if v.version == request.version))),
        history=_history(evidence, history),
        attachments=list(_attachments(evidence)),
        versions=versions,
        seal=_seal(evidence, last_hash),
    )
    file.writelines(piece.encode() for piece in pieces)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["text"] = _text
    return environment.get_template("page.html")


def people_in(event: AnyEvent) -> Iterator[str]:
    for name in ("actor", *_PEOPLE):
        named = getattr(event, name, None) or ()
        yield from [named] if isinstance(named, str) else named


def _overview(evidence: Evidence) -> list[tuple[str, Json]]:
    request = evidence.request
    rows = {
        "Number": request.number,
        "Status": request.status,
        "Definition": f"{request.definition}, version {request.version}",
        "Started by": _names(evidence, request.starter or ()),
        "Started": request.started_at,
        "Ended": request.ended_at,
        "Business key": request.business_key,
        "Id": request.id,
        "Called by": request.parent_id,
        "Sub-processes": "\n".join(request.children),
    }
    return [(label, value) for label, value in rows.items() if value]


def _controls(version: Version) -> Iterator[tuple[str, Json]]:
    settings, titles = read_specification(version.specification).settings, _titles(version)
    for policy in settings.policies:
        steps = ", ".join(titles.get(node, node) for node in policy.require)
        if steps:
            yield "Policy", f"{policy.name}: when {_text(policy.when)}, a person approves at {steps}"
        if policy.authority:
            yield "Authority", f"{policy.name}: when {_text(policy.when)}, an approver meets {_text(policy.authority)}"
    yield from (("Computed", f"{name} = {source}") for name, source in settings.computed.items())
    yield from (("Check", _text(each.check)) for each in settings.validations)
    yield from (("Unique", ", ".join(fields)) for fields in settings.unique)
    yield from (("Total", f"{source} is added to {name}") for name, source in settings.totals.items())
    fields = settings.material_fields
    yield "Material fields", "Every field" if fields is UNSET else ", ".join(fields) or "None"
    if settings.separation.exclude:
        yield "Never decide", ", ".join(settings.separation.exclude)
    for nodes in settings.separation.distinct:
        yield "Different people", ", ".join(titles.get(node, node) for node in nodes)


def _history(evidence: Evidence, history: Iterable[Link]) -> Iterator[Sequence[Json]]:
    by_version = {version.version: _titles(version) for version in evidence.versions}
    titles = by_version[evidence.versions[0].version]
    for link in history:
        for seq, event in enumerate(link.events, link.seq - len(link.events) + 1):
            if isinstance(event, InstanceMigrated):
                titles = by_version[event.version]
            if event.type not in _BOOKKEEPING:
                what, step = event.type.replace(".", " ").replace("_", " "), event.node_id or ""
                actor = _names(evidence, event.actor or ())
                if isinstance(event, Voted) and event.follows_signer:
                    # Nobody acted on this task now, so the row names its holder among the details and no actor.
                    what, actor = f"{what} through an added signer", ""
                yield seq, link.at, what, titles.get(step, step), actor, "\n".join(_details(evidence, event))


def _details(evidence: Evidence, event: AnyEvent) -> Iterator[str]:
    fields = asdict(event)
    actor = None if fields.get("follows_signer") else event.actor
    if (held := fields.get("authority")) and held.conditions:
        limits = [f"{name.partition('.')[2]} of {_amount(value)}" for name, value in held.facts.items() if "." in name]
        yield f"within their {' and '.join(limits) or 'authority'}: {' and '.join(held.conditions)}"
    for name in (*_PEOPLE, *_DETAILS):
        if (value := fields.get(name)) and (name, value) != ("assignee", actor):
            yield f"{name.replace('_', ' ')}: {_names(evidence, value) if name in _PEOPLE else _text(value)}"


def _attachments(evidence: Evidence) -> Iterator[Sequence[Json]]:
    for file in evidence.attachments:
        name = f"{file.name} (removed)" if file.removed else file.name
        yield name, file.field or "", file.size, f"{file.id}\n{file.sha256}"


def _seal(evidence: Evidence, last_hash: str) -> list[tuple[str, Json]]:
    return [
        ("Exported", evidence.exported_at),
        ("Last history hash", last_hash),
        ("Key fingerprint", evidence.signature.fingerprint),
    ]


def _titles(version: Version) -> dict[str, str]:
    nodes = version.specification["body"].get("graph", {}).get("nodes", [])
    return {cells.cell_id(node["id"]) or "": title for node in nodes if (title := cells.title_of(node))}


def _names(evidence: Evidence, users: str | Sequence[str]) -> str:
    ids = [users] if isinstance(users, str) else users
    return ", ".join(f"{evidence.people[user]} ({user})" if user in evidence.people else user for user in ids)


def _amount(value: Json) -> str:
    return f"{value:,}" if type(value) in (int, Decimal) else _text(value)


def _text(value: Json) -> str:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S UTC")
    return value if isinstance(value, str) else exact.dumps(value).decode()
