"""`signoff start`, `show` and `restore`."""

import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.attachments import staged
from signoff.cli.files import parse_json, read_json
from signoff.cli.options import AsJson, Assignees, Connect, Key, RequestRef, chosen_people, connected
from signoff.cli.output import print_json, print_table, say
from signoff_core.model import exact

if TYPE_CHECKING:
    from signoff.client import models


@connected
def start(
    connect: Connect,
    definition: Annotated[str, typer.Argument(help="Its name or id.")],
    text: Annotated[str | None, typer.Option("--input", metavar="JSON", help="The data.", show_default="{}")] = None,
    file: Annotated[
        Path | None, typer.Option("--input-file", metavar="FILE", help="The data. - is standard input.")
    ] = None,
    version: Annotated[str | None, typer.Option(help="A version's name.", show_default="the latest")] = None,
    title: Annotated[str | None, typer.Option(help="In place of the definition's template.")] = None,
    business_key: Annotated[str | None, typer.Option(help="Unique among its running requests.")] = None,
    starter: Annotated[str | None, typer.Option(metavar="USER", help="For a credential with no user.")] = None,
    assignees: Assignees = None,
    attach: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Attach it. May be repeated.")] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the request's id.")] = False,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Start a request."""
    if text is not None and file is not None:
        raise typer.BadParameter("give either --input or --input-file")
    if quiet and as_json:
        raise typer.BadParameter("give either --quiet or --json")
    data = read_json(file) if file else parse_json("{}" if text is None else text, "--input")
    key = uuid.uuid4().hex if key is None else key
    with connect() as client:
        result = client.instances.start(
            definition,
            data,
            version=version,
            title=title,
            business_key=business_key,
            starter=starter,
            assignees=chosen_people(assignees),
            attachments=staged(client, attach, key) if attach else None,
            idempotency_key=key,
        )
    if quiet:
        say(result.instance.id)
    else:
        report("Started", result, as_json)


@connected
def show(
    connect: Connect,
    request: RequestRef,
    as_json: AsJson = False,
) -> None:
    """Show a request, with its data and history."""
    with connect() as client:
        request = client.instances.id_of(request)
        instance = client.instances.get(request, archived=True)
        history = list(client.instances.history(request, archived=True))
    if as_json:
        print_json({**exact.to_json(instance), "history": history})
        return
    facts = {
        "Number": instance.number,
        "Request": instance.id,
        "Title": instance.title,
        "Status": f"{instance.status}, archived" if instance.archived else instance.status,
        "Reason": instance.reason,
        "Definition": f"{instance.definition}, version {instance.version}",
        "Starter": instance.starter,
        "Business key": instance.business_key,
        "Parent": instance.parent_id,
        "Children": ", ".join(instance.children),
        "Started": instance.started_at,
        "Ended": instance.ended_at,
        "Output": None if instance.output is None else _shown(instance.output),
    }
    print_table((), [(name, value) for name, value in facts.items() if value])
    _print_pending(instance)
    fields = instance.data if isinstance(instance.data, dict) else {"input": instance.data}
    if fields:
        say("")
        print_table(("FIELD", "VALUE"), [(name, _shown(value)) for name, value in fields.items()])
    say("")
    notable = [event for event in history if event.type not in ("node.entered", "node.left")]
    events = [(event.at, event.type, event.node_id, event.actor, _detail(event)) for event in notable]
    print_table(("WHEN", "EVENT", "STEP", "BY", "DETAIL"), events)


@connected
def restore(
    connect: Connect,
    request: RequestRef,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Bring a request back from the archive."""
    with connect() as client:
        request = client.instances.id_of(request)
        report("Restored", client.instances.restore(request, idempotency_key=key), as_json)


def report(done: str, result: "models.InstanceResult", as_json: bool) -> None:
    """What a command did, and whom the request waits for now."""
    if as_json:
        print_json(result)
        return
    instance = result.instance
    if result.deduplicated:
        say("This had been done before under the same key. The answer then was:")
    say(f"{done}: {instance.title} ({instance.number})", f"Request {instance.id} is {instance.status}.")
    _print_pending(instance)


def _print_pending(instance: "models.Instance") -> None:
    if instance.tasks:
        say("")
        tasks = [(task.id, task.node_id, task.assignee, task.state) for task in instance.tasks]
        print_table(("TASK", "STEP", "ASSIGNEE", "STATE"), tasks)
    if instance.incidents:
        say("")
        print_table(
            ("INCIDENT", "STEP", "CAUSE"), [(each.id, each.node_id, each.message) for each in instance.incidents]
        )


def _shown(value: exact.Json) -> str:
    return value if isinstance(value, str) else exact.dumps(value).decode()


def _authority_detail(event: "models.HistoryEvent") -> str | None:
    """Say which row of a table, which total or which limit the event used."""
    if event.table:
        return f"{event.table} version {event.table_version}, row {', '.join(map(str, event.rows or ())) or 'none'}"
    if event.total:
        return event.total if event.sum is None else f"{event.total} {event.amount}, making {event.sum}"
    if event.authority and event.authority.conditions:
        limits = (f"{name} of {value}" for name, value in (event.authority.attributes or {}).items())
        return f"within their {' and '.join(limits) or 'authority'}"
    return None


def _detail(event: "models.HistoryEvent") -> str:
    other = event.user or (event.assignee if event.assignee != event.actor else None)
    people = ", ".join(event.users) if event.users else other
    changes = _shown(event.values) if event.values else None
    parts = [
        people,
        _authority_detail(event),
        event.target,
        event.name,
        changes,
        event.comment,
        event.reason,
        event.message,
    ]
    return ", ".join(filter(None, parts))
