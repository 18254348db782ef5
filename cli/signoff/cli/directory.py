"""`signoff directory`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.failures import FAILED
from signoff.cli.files import is_yaml, read_json
from signoff.cli.options import AsJson, Connect, Encoding, connected
from signoff.cli.output import print_json, print_table, say
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, Unavailable
from signoff_core.model.messages import msg
from signoff_core.wire.directory import DirectoryImportRequest, DirectoryImportResult, RecordProblem

if TYPE_CHECKING:
    from signoff.client import Client
    from signoff_core.sheets.batches import Report

app = typer.Typer(help="People and departments.", no_args_is_help=True)


@app.command("import")
@connected
def import_directory(
    connect: Connect,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="CSV, XLSX, JSON or YAML. Its columns say what it lists."),
    ] = None,
    users: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A file that lists users.")] = None,
    departments: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="One that lists departments.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count, but change nothing.")] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=FIELD", help="What a column holds. With no field, it is left out."),
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Create or update people and departments. Every row is checked before any is written."""
    from rich.console import Console
    from rich.progress import track

    from signoff.importers.files import load
    from signoff_core.sheets.batches import Plan
    from signoff_core.sheets.roster import Contents, Roster, Unrecognised
    from signoff_core.sheets.sources import sources_of

    if not all("=" in pair for pair in column or ()):
        raise typer.BadParameter("write each as HEADER=FIELD", param_hint="--column")
    roster = Roster({header: name.strip() for header, _, name in (pair.rpartition("=") for pair in column or ())})
    given: dict[Contents, list[Path] | None] = {"either": files, "users": users, "departments": departments}
    for contents, paths in given.items():
        for path in paths or ():
            sources = (
                sources_of(f"{path.stem}.json", exact.dumps(read_json(path)), None)
                if is_yaml(path)
                else load(path, encoding)
            )
            try:
                roster.read(sources, contents)
            except Unrecognised:
                if not sys.stdin.isatty():
                    raise
                roster.read(
                    sources,
                    "users"
                    if typer.confirm(f"Does {path.name} list people, and not departments?", default=None, err=True)
                    else "departments",
                )
    roster.check_mapping()
    say(*map(str, roster.notes), err=True)
    plan = Plan(roster)
    if not plan.batches and not plan.problems:
        raise InvalidArgument(msg("sheets.nothing"))
    console = Console(stderr=True)
    with connect() as client:
        report = plan.carry_out(
            partial(_send, client), lambda batches, label: track(batches, label, console=console), dry_run=dry_run
        )
    (print_json if as_json else _show)(report)
    if report.problems:
        raise typer.Exit(FAILED)


def _send(client: "Client", request: DirectoryImportRequest) -> DirectoryImportResult | list[RecordProblem]:
    from signoff.client.errors import CallError

    try:
        return client.directory.upsert(users=request.users, departments=request.departments, dry_run=request.dry_run)
    except CallError as error:
        if "problems" in error.details:
            return exact.convert(error.details["problems"], list[RecordProblem])
        if error.outcome_unknown:
            raise Unavailable(f"{error.message.rstrip('.')}. It is safe to run the import again") from error
        raise


def _show(report: "Report") -> None:
    if report.problems:
        say(*report.problems, err=True)
        outcome = "The import stopped part-way" if report.written else "Nothing was imported"
        say(f"Error: {outcome}. Mend the rows above and run it again.", err=True)
        return
    counts = {"Users": report.users, "Departments": report.departments}
    rows = [(name, each.created, each.updated, each.unchanged) for name, each in counts.items()]
    print_table(("", "Created", "Updated", "Unchanged"), rows)
    if report.unknown_departments:
        say(f"Warning: these departments have members but no entry: {', '.join(report.unknown_departments)}", err=True)
    if report.dry_run:
        say("This was a dry run: nothing was changed.")
