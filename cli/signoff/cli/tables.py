"""`signoff tables` and `signoff totals`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.failures import FAILED
from signoff.cli.files import is_yaml
from signoff.cli.options import AsJson, Connect, Encoding, connected, read_file
from signoff.cli.output import print_json, print_table, say
from signoff_core.model import exact, limits, text
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject

if TYPE_CHECKING:
    from signoff.client import Client

tables = typer.Typer(help="Decision tables.", no_args_is_help=True)
totals = typer.Typer(help="Running totals, such as budgets.", no_args_is_help=True)


@tables.command("save")
@connected
def save_table(
    connect: Connect,
    name: str,
    file: Annotated[Path, typer.Argument(help="JSON, CSV, XLSX or DMN.")],
    effective_from: Annotated[str | None, typer.Option(metavar="TIME", help="Such as 2027-04-01T00:00:00Z.")] = None,
    reason: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Allow inputs that match no row.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and save nothing.")] = False,
    encoding: Encoding = None,
) -> None:
    """Add a version of a decision table."""
    stated = {"effective_from": effective_from, "reason": reason, "partial": partial}
    with connect() as client:
        table = table_in(client, name, file, encoding) | {key: value for key, value in stated.items() if value}
        if problems := client.tables.check(name, table).problems:
            say(*(f"{problem.code}: {problem.message}" for problem in problems), err=True)
            raise typer.Exit(FAILED)
        say(
            "The table has no problems."
            if dry_run
            else f"Saved version {client.tables.save(name, table).version} of {name}."
        )


@tables.command("export")
@connected
def export_table(
    connect: Connect, name: str, file: Annotated[Path, typer.Argument(help="A new .xlsx or .csv file.")]
) -> None:
    """Write a table's newest version to a file."""
    if file.suffix.lower() not in (".csv", ".xlsx"):
        raise typer.BadParameter("end it with .xlsx or .csv", param_hint="FILE")
    with connect() as client:
        content = client.tables.file(name, "csv" if file.suffix.lower() == ".csv" else "xlsx").content
    with file.open("xb") as saved:
        saved.write(content)


@tables.command("list")
@connected
def list_tables(
    connect: Connect,
    name: Annotated[str | None, typer.Argument(help="List this table's versions.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the decision tables."""
    with connect() as client:
        found = list(client.tables.versions(name) if name else client.tables.list())
    if as_json:
        print_json(found)
    else:
        rows = [(each.name, each.version, each.effective_from, each.created_by, each.reason) for each in found]
        print_table(("NAME", "VERSION", "EFFECTIVE", "BY", "REASON"), rows)


@totals.command("save")
@connected
def save_total(
    connect: Connect,
    name: str,
    period: Annotated[str, typer.Option(help="month, quarter, year, or a rolling number of days.")],
    by: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Or $starter.id. May be repeated.")] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="In which periods begin.", show_default="UTC")
    ] = None,
) -> None:
    """Create a total."""
    with connect() as client:
        client.totals.save(name, by or [], int(period) if period.isdecimal() else period, timezone=timezone)
    say(f"Saved {name}.")


@totals.command("list")
@connected
def list_totals(
    connect: Connect,
    name: Annotated[str | None, typer.Argument(help="List this total's sums.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the totals."""
    with connect() as client:
        if as_json:
            print_json(list(client.totals.sums(name) if name else client.totals.list()))
        elif name:
            rows = [(each.period, ", ".join(each.by.values()), each.sum) for each in client.totals.sums(name)]
            print_table(("PERIOD", "KEY", "SUM"), rows)
        else:
            print_table(
                ("NAME", "BY", "PERIOD"),
                [(each.name, ", ".join(each.by), each.period) for each in client.totals.list()],
            )


def table_in(client: "Client", name: str, file: Path, encoding: str | None = None) -> JsonObject:
    if is_yaml(file):
        from signoff_core.projects import documents, loading
        from signoff_core.projects.model import TableFile

        return loading.validated(documents.read(file, str(file)), TableFile).content()
    content = read_file(file, limits.BODY_BYTES)
    if file.suffix.lower() != ".json":
        return dict(exact.to_json(client.tables.read_file(name, file.name, content, encoding=encoding)))
    table = exact.parse_strict(text.decode(content, encoding).text)
    if not isinstance(table, dict):
        raise InvalidArgument(f"{file} must hold a JSON object with inputs, outputs and rows")
    return table
