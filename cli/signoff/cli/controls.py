"""Evidence, migration and insight."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from signoff.cli.options import AsJson, Connect, Key, NodeMap, connected, renamed_nodes
from signoff.cli.output import print_json, print_table, say
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

RequestId: TypeAlias = Annotated[str, typer.Argument(metavar="REQUEST", help="A request's id.")]

_MOST_BYTES = 512 * 1024**2
"""Room for the largest file, however it has been indented since."""


@connected
def verify(
    connect: Connect,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An evidence file.")],
    key: Annotated[str | None, typer.Option(metavar="FINGERPRINT", help="The key that must have signed it.")] = None,
) -> None:
    """Check an evidence file: offline against --key, or else against the installation's keys."""
    from signoff_core.evidence import verifying

    with file.open("rb") as opened:
        content = opened.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InvalidArgument(f"{file} passes the limit of {_MOST_BYTES // 1024**2} MiB")
    evidence = verifying.verify(content, None if key is None else key.strip().lower())
    request, signer = evidence.request, evidence.signature.fingerprint
    if key is None:
        _require_installation_key(connect, signer)
    say(
        f"Unchanged since its export at {evidence.exported_at:%Y-%m-%d %H:%M:%S} UTC.",
        f"Request {request.id} ({request.title}) is {request.status}, as replaying its history confirms.",
        f"Signed by {'the installation' if key is None else 'the given key'}: {signer}",
    )


def _require_installation_key(connect: Connect, signer: str) -> None:
    from signoff_core.evidence.verifying import NotVerified

    if not connect.has_address:
        # The file's own fingerprint is left out, since passing that back as --key would prove nothing.
        raise NotVerified(msg("access.no_trusted_key"))
    with connect() as client:
        if not any(known.fingerprint == signer for known in client.evidence.keys()):  # noqa: SIM118
            raise NotVerified(msg("access.foreign_key"))


@connected
def evidence(
    connect: Connect,
    request: RequestId,
    html: Annotated[bool, typer.Option("--html", help="A page to print, in place of the signed file.")] = False,
) -> None:
    """Write a request's evidence file to standard output."""
    with connect() as client:
        sys.stdout.buffer.write(client.evidence.page(request) if html else client.evidence.export(request))


@connected
def migrate(
    connect: Connect,
    request: RequestId,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="The version to move it to.")],
    pairs: NodeMap = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and change nothing.")] = False,
    as_json: AsJson = False,
    key: Key = None,
) -> None:
    """Move a running request to another version."""
    node_map = renamed_nodes(pairs)
    with connect() as client:
        result = client.migrations.migrate(request, version, node_map=node_map, dry_run=dry_run, idempotency_key=key)
    if as_json:
        print_json(result)
        return
    say(f"{'It can move' if dry_run else 'Moved'} from version {result.from_version} to {version}.")
    print_table(("Old step", "New step"), [(move.from_node, move.to_node) for move in result.moves])


@connected
def insight(
    connect: Connect,
    definition: Annotated[str, typer.Argument(metavar="DEFINITION", help="Its key or id.")],
    version: Annotated[str | None, typer.Option(metavar="NAME", help="Only this version.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a definition's outcomes, time per step and waiting work."""
    if as_csv and as_json:
        raise InvalidArgument("Give --csv or --json, not both")
    with connect() as client:
        if as_csv:
            sys.stdout.buffer.write(client.insight.csv(definition, version=version))
            return
        figures = client.insight.get(definition, version=version)
    if as_json:
        print_json(figures)
        return
    statuses = ("running", "approved", "rejected", "cancelled", "failed")
    say(f"{figures.title}: " + ", ".join(f"{getattr(figures.outcomes, status)} {status}" for status in statuses))
    rows = [
        (s.title, s.visits, _duration(s.average_ms), _duration(s.longest_ms), s.waiting, _duration(s.longest_wait_ms))
        for s in figures.steps
    ]
    print_table(("Step", "Visits", "Average", "Longest", "Waiting", "Longest wait"), rows)
    if figures.catching_up:
        say("Some finished requests are not counted yet. Ask again to count more.", err=True)
    if figures.waiting_cut:
        say("Only the oldest running requests are counted.", err=True)


def _duration(ms: int | None) -> timedelta | None:
    return None if ms is None else timedelta(seconds=ms // 1000)
