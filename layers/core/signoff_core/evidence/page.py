"""A page to print. It is built as a tree of elements, so that whatever people wrote can only be text."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from msgspec import UNSET
from msgspec.structs import asdict

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.tasks import Voted
from signoff_core.evidence.format import Evidence, Version
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.model.specification import read_specification
from signoff_core.process import cells

CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; color: #111; background: #fff; max-width: 60em; margin: 2em auto }
h1 { font-size: 1.6em; overflow-wrap: anywhere }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em; break-after: avoid }
table { border-collapse: collapse; width: 100% }
tr { break-inside: avoid }
th, td { border-bottom: 1px solid #ccc; padding: .3em .6em; text-align: left; vertical-align: top }
td { white-space: pre-wrap; overflow-wrap: break-word; unicode-bidi: isolate }
td:last-child { overflow-wrap: anywhere }
th[scope=row] { width: 12em; overflow-wrap: anywhere }
@media print { body { font-size: 10pt; margin: 0 } }
"""
_CAUTION = (
    "This page is for reading, and is not signed. The proof is the evidence file, checked with signoff verify. "
    "That shows the file unchanged since its export; it is no defence against someone who can write to the "
    "service's table."
)
_BOOKKEEPING = frozenset(
    ("node.entered", "node.left", "join.reached", "task.opened", "task.suspended", "separation.noted", "votes.kept")
)
_PEOPLE = ("assignee", "user", "users", "deputy_for")
_DETAILS = (
    *("by", "cause", "reason", "target", "position", "values", "removed", "previous", "from_version", "version"),
    *("name", "queue", "child_id", "status", "resolution", "message", "comment", "material"),
)


def render(evidence: Evidence) -> bytes:
    request, page = evidence.request, Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": CONTENT_POLICY})
    SubElement(head, "title").text = SubElement(body, "h1").text = f"Evidence: {request.title}"
    SubElement(head, "style").text = _STYLE
    _table(body, "Request", (), _overview(evidence))
    _table(body, "Data", (), request.data.items() if isinstance(request.data, dict) else [("Value", request.data)])
    _table(body, "Controls", (), _controls(next(v for v in evidence.versions if v.version == request.version)))
    _table(body, "History", ("No.", "When", "What", "Step", "By", "Details"), _history(evidence))
    _table(body, "Attachments", ("Name", "Field", "Bytes", "Id and SHA-256"), _attachments(evidence))
    versions = [(version.version, version.published_at, version.content_digest) for version in evidence.versions]
    _table(body, "Versions", ("Version", "Published", "Digest"), versions)
    _table(body, "Seal", (), _seal(evidence))
    SubElement(body, "p").text = _CAUTION
    return b"<!doctype html>" + tostring(page, encoding="unicode", method="html").encode()


def people_in(event: AnyEvent) -> Iterator[str]:
    for name in ("actor", *_PEOPLE):
        named = getattr(event, name, None) or ()
        yield from [named] if isinstance(named, str) else named


def _overview(evidence: Evidence) -> list[tuple[str, Json]]:
    request = evidence.request
    rows = {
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
        yield "Policy", f"{policy.name}: when {_text(policy.when)}, a person approves at {steps}"
    fields = settings.material_fields
    yield "Material fields", "Every field" if fields is UNSET else ", ".join(fields) or "None"
    if settings.separation.exclude:
        yield "Never decide", ", ".join(settings.separation.exclude)
    for nodes in settings.separation.distinct:
        yield "Different people", ", ".join(titles.get(node, node) for node in nodes)


def _history(evidence: Evidence) -> Iterator[Sequence[Json]]:
    by_version = {version.version: _titles(version) for version in evidence.versions}
    titles = by_version[evidence.versions[0].version]
    for link in evidence.history:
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
    for name in (*_PEOPLE, *_DETAILS):
        if (value := fields.get(name)) and (name, value) != ("assignee", actor):
            yield f"{name.replace('_', ' ')}: {_names(evidence, value) if name in _PEOPLE else _text(value)}"


def _attachments(evidence: Evidence) -> Iterator[Sequence[Json]]:
    for file in evidence.attachments:
        name = f"{file.name} (removed)" if file.removed else file.name
        yield name, file.field or "", file.size, f"{file.id}\n{file.sha256}"


def _seal(evidence: Evidence) -> list[tuple[str, Json]]:
    return [
        ("Exported", evidence.exported_at),
        ("Last history hash", evidence.history[-1].hash),
        ("Key fingerprint", evidence.signature.fingerprint),
    ]


def _table(body: Element, title: str, headings: Sequence[str], rows: Iterable[Sequence[Json]]) -> None:
    """With no headings, each row's first cell is its own. With no rows, nothing is added."""
    if not (lines := list(rows)):
        return
    SubElement(body, "h2").text = title
    table = SubElement(body, "table")
    if headings:
        line = SubElement(SubElement(table, "thead"), "tr")
        for heading in headings:
            SubElement(line, "th", scope="col").text = heading
    for first, *others in lines:
        line = SubElement(table, "tr")
        (SubElement(line, "td") if headings else SubElement(line, "th", scope="row")).text = _text(first)
        for cell in others:
            SubElement(line, "td").text = _text(cell)


def _titles(version: Version) -> dict[str, str]:
    nodes = version.specification["body"].get("graph", {}).get("nodes", [])
    return {cells.cell_id(node["id"]) or "": title for node in nodes if (title := cells.title_of(node))}


def _names(evidence: Evidence, users: str | Sequence[str]) -> str:
    ids = [users] if isinstance(users, str) else users
    return ", ".join(f"{evidence.people[user]} ({user})" if user in evidence.people else user for user in ids)


def _text(value: Json) -> str:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S UTC")
    return value if isinstance(value, str) else exact.dumps(value).decode()
