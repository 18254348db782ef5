"""Moving workflows in and out."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.failures import FAILED
from signoff.cli.options import AsJson, Connect, Encoding, Timezone, connected, read_file
from signoff.cli.output import plain, print_json, print_table, say
from signoff.cli.problems import describe
from signoff_core.model.errors import InvalidArgument, StateConflict

if TYPE_CHECKING:
    from signoff.importers.old_moves import Move
    from signoff_core.wire.packages import ImportAction, Inspection

NOT_IMPORTED = "Running instances of the old system are not imported: let them finish there, or start them again here."
OUR_DEFAULTS = "Signoff's defaults now apply: a starter is left out of the approvers of their own request."
_DONE = {
    "created": "Created {} as a draft. Publish it to use it.",
    "renamed": "Created {} as a draft. Publish it to use it.",
    "overwritten": "Overwrote the draft of {}. Its published versions are untouched.",
    "kept_existing": "Kept {} as it is.",
    "skipped_identical": "{} is already the same as the package.",
}


@connected
def export(
    connect: Connect,
    definition: Annotated[str, typer.Argument(metavar="DEFINITION", help="Its key or id.")],
    version: Annotated[str | None, typer.Option(metavar="NAME", help="In place of the draft or latest.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="- is standard output.", show_default="KEY.csapkg.zip"),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace a different file without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save a definition as a package."""
    from signoff_core.packages.canonical import sha256
    from signoff_core.packages.container import SUFFIX
    from signoff_core.packages.reading import read_package

    with connect() as client:
        archive = client.packages.export(definition, version=version)
    if str(output) == "-":
        sys.stdout.buffer.write(archive)
        return
    path = output or Path(read_package(archive).payload.id + SUFFIX)
    replaces = path.is_file() and path.stat().st_size and path.read_bytes() != archive
    if replaces and not (yes or _agrees(f"{path} exists, and is different. Overwrite it?")):
        raise StateConflict(f"{path} was left as it is. Pass --yes to replace it, or --output for another name")
    path.write_bytes(archive)
    if as_json:
        print_json({"file": str(path), "package_hash": sha256(archive)})
    else:
        say(f"Wrote {path} ({sha256(archive)})")


@connected
def import_package(
    connect: Connect,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .csapkg.zip.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="On a conflict, replace the draft.")] = False,
    keep: Annotated[bool, typer.Option("--keep", help="On a conflict, keep what is there.")] = False,
    rename: Annotated[str | None, typer.Option(metavar="KEY", help="On a conflict, import under this key.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Inspect it, and change nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Import a package as a draft. On a conflict it asks before overwriting."""
    from signoff_core.packages.archive import UPLOAD_BYTES, check_size

    stated: dict[ImportAction, bool] = {"overwrite": overwrite, "keep_existing": keep, "rename": rename is not None}
    if sum(stated.values()) > 1:
        raise InvalidArgument("Give only one of --overwrite, --keep and --rename")
    check_size(len(archive := read_file(file, UPLOAD_BYTES)))
    with connect() as client:
        inspection = client.packages.inspect(archive)
        _say_inspection(inspection, err=as_json)
        if dry_run:
            (print_json if as_json else say)(inspection if as_json else "This was a dry run: nothing was changed.")
            return
        action = _action(inspection, next((action for action, given in stated.items() if given), None))
        applied = client.packages.apply(
            inspection.id, action, new_workflow_id=rename or "", confirm_overwrite=action == "overwrite"
        )
    if as_json:
        print_json(applied)
    else:
        say(_DONE[applied.result].format(applied.target_workflow_id))


@connected
def import_tables(
    connect: Connect,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="The definition, node and edge tables in CSV or JSON, or their folder."),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    encoding: Encoding = None,
    timezone: Timezone = None,
    as_json: AsJson = False,
) -> None:
    """Import definitions from exports of the old node and edge tables. Running instances are not imported."""
    from signoff.importers.old_moves import Mover
    from signoff.importers.old_tables import read_tables

    tables = read_tables(paths, encoding)
    if offline := dry_run and not connect.has_address:
        tables.notes.append("With no SIGNOFF_URL, existing definitions, forms and sub-processes were not looked up")
    moves = []
    with nullcontext() if offline else connect() as client:
        for move in Mover(tables, client, dry_run=dry_run, timezone=timezone).run():
            moves.append(move)
            _say_move(move)
    notes = [*tables.notes, OUR_DEFAULTS, NOT_IMPORTED]
    if as_json:
        print_json({"dry_run": dry_run, "definitions": moves, "notes": notes})
    else:
        rows = [(move.code, move.outcome, move.version, move.nodes, move.edges) for move in moves]
        print_table(("Definition", "Would be" if dry_run else "Outcome", "Version", "Nodes", "Edges"), rows)
        say(*notes, *(["This was a dry run: nothing was changed."] if dry_run else []))
    if any(move.needs_attention for move in moves):
        raise typer.Exit(FAILED)


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(plain(question), err=True)
    except typer.Abort:
        say("", err=True)
        return False


def _say_inspection(inspection: "Inspection", *, err: bool) -> None:
    workflow, local = inspection.workflow, inspection.conflict.local_workflow
    size = f"{workflow.node_count} nodes, {workflow.edge_count} edges"
    say(f"Package:  {workflow.source_id} ({workflow.name}), revision {workflow.source_revision}, {size}", err=err)
    if local and inspection.conflict.state == "id_conflict":
        part = "name, description or enabled state" if local.graph_hash == workflow.graph_hash else "graph or settings"
        say(f"Conflict: {local.id} exists here at revision {local.version}, with a different {part}", err=err)
    say(*describe(inspection.warnings, "Warning"), err=True)


def _action(inspection: "Inspection", stated: "ImportAction | None") -> "ImportAction":
    key, state = inspection.workflow.source_id, inspection.conflict.state
    if state != "id_conflict":
        if stated == "rename":
            raise StateConflict(f"--rename applies only where a different {key} exists. Import it, then copy it")
        return "create" if state == "none" else "keep_existing"
    if stated is None and not _agrees(f"Overwrite the draft of {key}?"):
        raise StateConflict("Nothing was imported. Pass --overwrite, --keep or --rename KEY to settle the conflict")
    return stated or "overwrite"


def _say_move(move: "Move") -> None:
    advice = {
        "differs": ["A different definition has this key here, and is left as it is"],
        "unpublishable": ["It comes in as a draft, to be mended in the designer"],
    }
    lines = [*move.notes, *advice.get(move.outcome, []), *describe(move.problems), *describe(move.warnings, "Warning")]
    say(*(f"{move.code}: {line}" for line in lines), err=True)
