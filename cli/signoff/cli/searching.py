"""`signoff list` and `report`."""

from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import msgspec
import typer

from signoff.cli.failures import FAILED
from signoff.cli.jobs import wait_for
from signoff.cli.options import AsJson, Connect, Key, connected, with_options
from signoff.cli.output import print_json, print_table, say, summary_text
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.wire.instances import Instance, Status, View
from signoff_core.wire.jobs import ExportJob, ExportSubject


def _moment(text: str) -> datetime:
    """A date or a time with no offset is in this machine's zone."""
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter(f"write {text!r} as 2030-01-31 or 2030-01-31T09:00") from None


def _time(meaning: str) -> Any:
    return typer.Option(parser=_moment, metavar="TIME", help=meaning)


@dataclass(frozen=True, kw_only=True)
class Filters:
    q: Annotated[
        str | None, typer.Option("--search", "-q", metavar="TEXT", help="A number, a business key, or some words.")
    ] = None
    definition: Annotated[str | None, typer.Option(help="Its name or id.")] = None
    status: Annotated[Status | None, typer.Option()] = None
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Such as 'amount > 10000'. Needs --definition.")
    ] = None
    starter: Annotated[str | None, typer.Option(metavar="USER")] = None
    participant: Annotated[str | None, typer.Option(metavar="USER")] = None
    business_key: Annotated[str | None, typer.Option()] = None
    started_after: Annotated[datetime | None, _time("From this date or time on.")] = None
    started_before: Annotated[datetime | None, _time("Up to this date or time, but not at it.")] = None
    ended_after: Annotated[datetime | None, _time("From this date or time on.")] = None
    ended_before: Annotated[datetime | None, _time("Up to this date or time, but not at it.")] = None
    view: Annotated[View, typer.Option()] = "all"
    archived: Annotated[bool, typer.Option("--archived/--no-archived", help="Include archived requests.")] = True

    def stated(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


_filtered = partial(with_options, "filters", Filters)


@connected
@_filtered
def list_requests(
    connect: Connect,
    filters: Filters,
    limit: Annotated[int, typer.Option(min=0, help="At most this many, or all with 0.")] = 100,
    as_json: AsJson = False,
) -> None:
    """List or search requests, newest first."""
    with connect() as client:
        listing = client.instances.list(**filters.stated())
        found, cursor = list[Instance](), None
        for calls in count(1):
            page = listing.page(cursor=cursor)
            found, cursor = found + page.items, page.next_cursor
            if cursor is None or 0 < limit <= len(found):
                break
            if calls % 5 == 0:
                say(f"Requests so far: {len(found)}", err=True)
    shown = found[: limit or None]
    if as_json:
        print_json(shown)
    elif shown:
        rows = [(r.number, r.started_at, r.status, r.starter, r.title, summary_text(r.summary)) for r in shown]
        print_table(("NUMBER", "STARTED", "STATUS", "STARTER", "TITLE", "SUMMARY"), rows)
    else:
        say("No request matches.")
    if cursor or len(shown) < len(found):
        say(f"These are the newest {limit}. Give --limit 0 for all.", err=True)


@connected
@_filtered
def report(
    connect: Connect,
    filters: Filters,
    of: Annotated[ExportSubject, typer.Argument(help="What each row or file is.")] = "requests",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to write it.", show_default="a new file here"),
    ] = None,
    file_format: Annotated[
        Literal["csv", "xlsx"] | None, typer.Option("--format", show_default="as the file's name ends, or xlsx")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    key: Key = None,
) -> None:
    """Export requests, decisions or exceptions as a spreadsheet, or evidence as a zip file."""
    ending = output.suffix.lower().removeprefix(".") if output else ""
    kind = "zip" if of == "evidence" else file_format or ("csv" if ending == "csv" else "xlsx")
    if ending in ("csv", "xlsx", "zip") and ending != kind:
        raise typer.BadParameter(
            f"this report is a {kind} file, so its name cannot end in .{ending}", param_hint="--output"
        )
    output = output or Path(f"{of}-{datetime.now().astimezone().date()}.{kind}")
    if output.exists() and not force:
        raise InvalidArgument(f"{output} exists. Give another --output, or --force to replace it")
    request = msgspec.convert({"of": of, "format": kind, "filter": filters.stated()}, ExportJob)
    with connect() as client, TemporaryDirectory(dir=output.parent) as folder:
        job = wait_for(client, client.jobs.start(request, idempotency_key=key).job)
        if job.state != "done":
            raise StateConflict(job.error or "The export was cancelled")
        with (partial_file := Path(folder, output.name)).open("wb") as file:
            client.jobs.download(job.id, file)
        partial_file.replace(output)
        left_out = list(client.jobs.report(job.id))
    say(f"Wrote {output}, from {job.counts.get('exported', 0)} requests.")
    for each in left_out:
        say(f"Left out {each.number or each.instance_id}: {each.remarks[0].message}", err=True)
    if left_out:
        raise typer.Exit(FAILED)
