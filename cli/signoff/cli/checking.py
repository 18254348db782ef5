"""`signoff check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.failures import FAILED
from signoff.cli.files import read_specification_file
from signoff.cli.options import AsJson
from signoff.cli.output import counted, print_json, say
from signoff.cli.problems import describe
from signoff.cli.projects import check_folder
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.problems import Problem

if TYPE_CHECKING:
    from signoff_core.checks import Report


def check(
    file: Annotated[Path, typer.Argument(help="A project's folder, a specification or a graph. - is standard input.")],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run the publish checks, offline. Exits 1 on problems."""
    from signoff_core.checks import check_specification

    if file.is_dir():
        check_folder(file, strict=strict, as_json=as_json)
        return
    try:
        report = check_specification(read_specification_file(file))
    except InvalidArgument as error:
        if as_json:
            print_json({"problems": [Problem(error.code, error.message)], "warnings": [], "analysis": None})
        raise
    if as_json:
        print_json({"problems": report.problems, "warnings": report.warnings, "analysis": report.analysis})
    else:
        _tell(report)
    if report.problems or (strict and report.warnings):
        raise typer.Exit(FAILED)


def _tell(report: "Report") -> None:
    from signoff_core.checks import references

    titles = {node.id: node.title for node in report.process.nodes.values()}
    say(*describe(report.problems, "Problem", titles), *describe(report.warnings, "Warning", titles))
    say(f"{counted(len(report.problems), 'problem')}, {counted(len(report.warnings), 'warning')}.")
    used = references(report.process)
    outside = [
        *(f"queue {name}" for name in used.queues),
        *(f"form {name}" for name in used.forms),
        *(f"table {name}" for name in report.process.tables),
        *(f"total {name}" for name in report.process.totals),
        *([f"collection {used.collection}"] if used.collection else []),
        *sorted({f"definition {call.definition_id}" for call in used.subprocesses.values() if call.definition_id}),
    ]
    if outside:
        say(f"Not checked until it is published: {', '.join(outside)}.")
