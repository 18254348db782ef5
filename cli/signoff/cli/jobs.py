"""`signoff jobs`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer
from msgspec import UNSET

from signoff.cli.failures import FAILED
from signoff.cli.files import read_specification_file
from signoff.cli.options import AsJson, Connect, Key, NodeMap, connected, renamed_nodes
from signoff.cli.output import print_json, print_table, say
from signoff.cli.tables import table_in
from signoff_core.model import exact
from signoff_core.wire.jobs import ArchiveJob, BacktestJob, Finding, HandoverJob, Job, JobRequest, MigrationJob
from signoff_core.wire.tables import SaveTableRequest

if TYPE_CHECKING:
    from signoff.client import Client

app = typer.Typer(help="Work over many requests: handover, archive, back-test and migration.", no_args_is_help=True)

JobId: TypeAlias = Annotated[str, typer.Argument(help="The job's id.")]
Wait: TypeAlias = Annotated[bool, typer.Option("--wait/--no-wait", help="Wait for its end, and print its report.")]


@app.command()
@connected
def handover(
    connect: Connect,
    user: Annotated[str, typer.Argument(help="The person who leaves.")],
    successor: Annotated[str | None, typer.Option(metavar="USER", help="Gets the tasks that named them.")] = None,
    wait: Wait = True,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Give a person's tasks to others."""
    job = HandoverJob(user=user, successor=UNSET if successor is None else successor)
    with connect() as client:
        _run(client, job, key, wait, as_json)


@app.command()
@connected
def archive(
    connect: Connect,
    retention_days: Annotated[
        int | None, typer.Option(help="How long finished requests stay.", show_default="the installation's")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count and list them, and move nothing.")] = False,
    wait: Wait = True,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Move finished requests to the archive."""
    job = ArchiveJob(retention_days=UNSET if retention_days is None else retention_days, dry_run=dry_run)
    with connect() as client:
        _run(client, job, key, wait, as_json)


@app.command()
@connected
def backtest(
    connect: Connect,
    definition: Annotated[str, typer.Argument(help="Its name or id.")],
    file: Annotated[Path | None, typer.Argument(help="A specification to try in place of the open draft.")] = None,
    version: Annotated[str | None, typer.Option(help="A version to try in place of the open draft.")] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FILE", help="An unsaved decision table to try.")
    ] = None,
    wait: Wait = True,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Report whose route or approvers a change would have altered."""
    if file and version is not None:
        raise typer.BadParameter("give either a file or --version")
    if not all("=" in pair for pair in table or ()):
        raise typer.BadParameter("write each as NAME=FILE", param_hint="--table")
    specification = read_specification_file(file) if file else UNSET
    with connect() as client:
        files = (pair.split("=", 1) for pair in table or ())
        tables = {name: exact.convert(table_in(client, name, Path(path)), SaveTableRequest) for name, path in files}
        job = BacktestJob(
            definition=definition,
            specification=specification,
            version=UNSET if version is None else version,
            tables=tables or UNSET,
        )
        _run(client, job, key, wait, as_json)


@app.command()
@connected
def migrate(
    connect: Connect,
    definition: Annotated[str, typer.Argument(help="Its name or id.")],
    version: Annotated[str, typer.Argument(help="The version to move them to.")],
    from_version: Annotated[str | None, typer.Option(help="Only the requests on this version.")] = None,
    pairs: NodeMap = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    wait: Wait = True,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Move a definition's running requests to another version."""
    job = MigrationJob(
        definition=definition,
        version=version,
        from_version=UNSET if from_version is None else from_version,
        node_map=renamed_nodes(pairs),
        dry_run=dry_run,
    )
    with connect() as client:
        _run(client, job, key, wait, as_json)


@app.command("list")
@connected
def list_jobs(
    connect: Connect,
    as_json: AsJson = False,
) -> None:
    """List jobs."""
    with connect() as client:
        jobs = list(client.jobs.list())
    if as_json:
        print_json(jobs)
    else:
        rows = [(job.id, job.created_at, job.kind, job.state, _counts(job)) for job in jobs]
        print_table(("JOB", "STARTED", "KIND", "STATE", "OUTCOMES"), rows)


@app.command()
@connected
def show(
    connect: Connect,
    job: JobId,
    as_json: AsJson = False,
) -> None:
    """Show a job and what it has found so far."""
    with connect() as client:
        _print(client, client.jobs.get(job), as_json)


@app.command()
@connected
def resume(
    connect: Connect,
    job: JobId,
    wait: Wait = True,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Carry on with a job from where it stopped."""
    with connect() as client:
        follow(client, client.jobs.resume(job, idempotency_key=key).job, wait, as_json)


@app.command()
@connected
def cancel(
    connect: Connect,
    job: JobId,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Stop a job. What it has done stays done."""
    with connect() as client:
        _print(client, client.jobs.cancel(job, idempotency_key=key).job, as_json)


def _run(client: "Client", request: JobRequest, key: str | None, wait: bool, as_json: bool) -> None:
    follow(client, client.jobs.start(request, idempotency_key=key).job, wait, as_json)


def follow(client: "Client", job: Job, wait: bool, as_json: bool) -> None:
    """Print a job, by default at its end. Exits 1 if it failed or was cancelled."""
    job = wait_for(client, job) if wait else job
    _print(client, job, as_json)
    if job.state in ("failed", "cancelled"):
        raise typer.Exit(FAILED)


def wait_for(client: "Client", job: Job) -> Job:
    """Return the job at its end. Progress goes to standard error."""
    say(f"Waiting for job {job.id}. It goes on if you stop waiting.", err=True)
    told = {0}

    def progress(running: Job) -> None:
        if running.processed not in told:
            told.add(running.processed)
            say(f"Requests so far: {running.processed}{f' of {running.total}' if running.total else ''}", err=True)

    return client.jobs.wait(job.id, progress=progress)


def _print(client: "Client", job: Job, as_json: bool) -> None:
    findings = list(client.jobs.report(job.id))
    if as_json:
        print_json({**exact.to_json(job), "report": findings})
        return
    facts = {"Job": job.id, "Kind": job.kind, "State": job.state, "Error": job.error, "Requests": str(job.processed)}
    print_table((), [(name, value) for name, value in {**facts, "Outcomes": _counts(job)}.items() if value])
    if findings:
        say("")
        print_table(
            ("REQUEST", "OUTCOME", "STEP", "DETAIL", "NUMBER", "TITLE"),
            [row for each in findings for row in _rows(each)],
        )


def _rows(finding: Finding) -> Iterator[tuple[object, ...]]:
    if not finding.remarks:
        yield finding.instance_id, finding.outcome, None, None, finding.number, finding.title
    for remark in finding.remarks:
        sides = (", ".join(people) or "nobody" for people in (remark.before, remark.after))
        change = " -> ".join(sides) if remark.before or remark.after else ""
        detail = "; ".join(filter(None, (change, remark.message)))
        yield finding.instance_id, remark.outcome, remark.node_id, detail, finding.number, finding.title


def _counts(job: Job) -> str:
    return ", ".join(f"{number} {outcome}" for outcome, number in job.counts.items())
