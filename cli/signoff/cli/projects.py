"""`signoff init`, `pull`, `test`, `plan` and `apply`, and `signoff check` on a folder."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from signoff.cli.failures import FAILED, HAS_CHANGES
from signoff.cli.options import Confirm, Connect, connected
from signoff.cli.output import counted, plain, print_json, say
from signoff_core.model.errors import InvalidArgument, StateConflict

if TYPE_CHECKING:
    from signoff.client import Client
    from signoff.projects.planning import Planner, Step
    from signoff_core.projects.documents import Mistake
    from signoff_core.projects.model import Project

Folder: TypeAlias = Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")]


def init(
    folder: Folder,
    template: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="May be repeated, or be `all`.", show_default="expense")
    ] = None,
    language: Annotated[Literal["en", "zh"], typer.Option(help="Of the titles and the forms.")] = "en",
) -> None:
    """Write a working project, with scenarios, sample people and a CI example."""
    from signoff.projects import starting

    written = starting.init(folder, template or ["expense"], language)
    say(f"{folder} has {', '.join(written)}. Try: signoff test {folder}")


@connected
def pull(connect: Connect, folder: Folder) -> None:
    """Write an installation's published processes, and all that they can use, as a project."""
    from signoff.client.models import DesignStatus
    from signoff.projects import baseline, remote, writing

    with connect() as client:
        found, namespace_id = remote.read(client), client.me().namespace_id
        drafts = [each.code for each in client.designs.list(status=DesignStatus.DRAFT)]
    written = list(writing.write_project(folder, found.project))
    writing.write_schemas(folder)
    baseline.remember(folder, namespace_id, found)
    say(*(f"Wrote {path}" for path in written), *([] if written else ["The files already match the installation."]))
    if drafts:
        say(f"Drafts are not pulled until they are published: {', '.join(drafts)}.", err=True)


def check_folder(folder: Path, *, strict: bool, as_json: bool) -> None:
    from signoff_core.projects.documents import Mistakes

    try:
        problems, warnings = [], _checked(folder)[1]
    except Mistakes as found:
        problems, warnings = list(found.mistakes), []
    if as_json:
        print_json(
            {"problems": [each._asdict() for each in problems], "warnings": [each._asdict() for each in warnings]}
        )
    else:
        say(*problems, *(each._replace(message=f"Warning: {each.message}") for each in warnings))
        say(f"{counted(len(problems), 'problem')}, {counted(len(warnings), 'warning')}.")
    if problems or (strict and warnings):
        raise typer.Exit(FAILED)


def run_scenarios(
    folder: Folder, junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None
) -> None:
    """Run a project's scenarios, offline. Exits 1 if one fails."""
    from signoff.projects import testing
    from signoff_core.projects import loading

    report = testing.run(folder, loading.load(folder))
    if not report.outcomes:
        raise InvalidArgument(f"{folder / 'tests'} has no scenarios")
    if junit:
        junit.write_bytes(report.junit())
    for failed in report.failures:
        say(f"FAILED {failed.failure[0]}", *(f"  {line}" for line in failed.failure[1:]))
    say(*(f"No scenario covers {each}" for each in report.uncovered))
    say(f"{len(report.outcomes) - len(report.failures)} passed, {len(report.failures)} failed.")
    if report.failures:
        raise typer.Exit(FAILED)


@connected
def plan(connect: Connect, folder: Folder) -> None:
    """Say what applying a project would change, with a back-test. Exits 0 for no change and 4 for changes."""
    from signoff.projects import baseline, consequences

    with connect() as client:
        planner, steps = _planned(client, folder)
        consequences.add_differences(planner, steps)
        _show(planner, steps)
        say(*consequences.backtests(planner, steps))
        baseline.remember(folder, client.me().namespace_id, planner.remote)
        _require_possible(planner, steps)
    if steps:
        raise typer.Exit(HAS_CHANGES)


@connected
def apply(
    connect: Connect,
    folder: Folder,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. This confirms no weakened control.")] = False,
    confirm: Confirm = None,
    reason: Annotated[str, typer.Option(help="For the audit log.")] = "Applied from a project",
) -> None:
    """Make an installation match a project. It deletes nothing."""
    from signoff.projects import baseline, consequences, remote

    with connect() as client:
        (planner, steps), namespace_id = _planned(client, folder, reason), client.me().namespace_id
        weakened = consequences.add_differences(planner, steps)
        _show(planner, steps)
        if overtaken := baseline.overtaken(folder, namespace_id, planner.remote, steps):
            raise StateConflict(
                f"Nothing was applied. Someone has changed {', '.join(overtaken)} since your last plan. "
                "Run signoff pull to keep those changes, or signoff plan to look at them and then overwrite them"
            )
        _require_possible(planner, steps)
        planner.confirm += _confirmed([each.name for each in weakened], confirm or [], asks=not yes)
        if steps and not yes:
            typer.confirm("Apply this?", abort=True)
        # A fresh checkout has no record yet, and must notice on its next try what someone else changes meanwhile.
        baseline.remember(folder, namespace_id, planner.remote, ())
        changed: set[str] = set()
        try:
            _carry_out(steps, changed)
        finally:
            baseline.remember(folder, namespace_id, remote.read(client), changed)


def _checked(folder: Path) -> "tuple[Project, list[Mistake]]":
    """Return the project and its warnings, or raise its problems."""
    from signoff.projects import offline, testing
    from signoff_core.projects import loading

    project = loading.load(folder)
    testing.scenario_files(folder, project)
    with offline.loaded(project) as (_, warnings):
        return project, warnings


def _planned(client: "Client", folder: Path, reason: str = "") -> "tuple[Planner, list[Step]]":
    from signoff.projects import remote
    from signoff.projects.planning import Planner

    planner = Planner(client, _checked(folder)[0], remote.read(client), reason)
    return planner, planner.steps()


def _show(planner: "Planner", steps: "list[Step]") -> None:
    for step in steps:
        say(step.headline, *(f"  {line}" for line in step.details))
    if others := planner.left_alone():
        say(f"Only on the installation, and left alone: {', '.join(others)}.")
    say(f"{counted(len(steps), 'change')}." if steps else "No changes.")


def _require_possible(planner: "Planner", steps: "list[Step]") -> None:
    from signoff.projects import consequences

    if found := list(consequences.obstacles(planner, steps)):
        say(*found, err=True)
        raise InvalidArgument("This cannot be applied here, and nothing was changed")


def _confirmed(weakened: list[str], stated: list[str], *, asks: bool) -> list[str]:
    for name in dict.fromkeys(weakened):
        if name not in stated and not (asks and typer.prompt(f"To weaken it, type {plain(name)}").strip() == name):
            raise StateConflict(f"Nothing was applied. To weaken this control, add --confirm {shlex.quote(name)}")
    return weakened


def _carry_out(steps: "list[Step]", changed: set[str]) -> None:
    """Add to `changed` the resources that these steps have changed, and nobody else has."""
    from signoff.client.errors import ApiError, HeldForReview

    held: set[str] = set()
    for step in steps:
        if waits_for := sorted(step.needs & held):
            say(f"Waits for {', '.join(waits_for)}: {step.headline}. Apply again after the review.")
            held.add(step.resource)
            continue
        changed.add(step.resource)
        try:
            step.run()
        except HeldForReview as review:
            say(f"Held for review in request {review.change.number}: {step.headline}")
            held.update([step.resource] * step.is_content)
        except (ApiError, StateConflict) as error:
            if error.status == StateConflict.status:
                changed.remove(step.resource)
            raise
        else:
            say(f"Done: {step.headline}")
