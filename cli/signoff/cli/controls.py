"""Evidence, migration and insight."""

import sys
import zipfile
import zlib
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import IO, Annotated

import typer

from signoff.cli.options import AsJson, Connect, Key, NodeMap, RequestRef, connected, renamed_nodes
from signoff.cli.output import print_json, print_table, say
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

_MOST_BYTES = 512 * 1024**2
"""Room for the largest file, however it has been indented since."""


@connected
def verify(
    connect: Connect,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An evidence file, or a zip file of them.")],
    key: Annotated[str | None, typer.Option(metavar="FINGERPRINT", help="The key that must have signed it.")] = None,
) -> None:
    """Check an evidence file: offline against --key, or else against the installation's keys."""
    from signoff_core.evidence import verifying

    signers, verified = set[str](), 0
    for name, content in _evidence_files(file):
        try:
            evidence = verifying.verify(content, None if key is None else key.strip().lower())
        except verifying.NotVerified as error:
            raise verifying.NotVerified(f"{name}: {error.message}") if name else error from None
        signers.add(evidence.signature.fingerprint)
        verified += 1
    if not verified:
        raise verifying.NotVerified(f"{file} holds no evidence file")
    if key is None:
        _require_installation_keys(connect, signers)
    if name:
        say(f"All {verified} evidence files are unchanged since their export, as replaying their histories confirms.")
    else:
        request = evidence.request
        say(
            f"Unchanged since its export at {evidence.exported_at:%Y-%m-%d %H:%M:%S} UTC.",
            f"Request {request.id} ({request.title}) is {request.status}, as replaying its history confirms.",
        )
    say(f"Signed by {'the installation' if key is None else 'the given key'}: {', '.join(sorted(signers))}")


def _evidence_files(file: Path) -> Iterator[tuple[str, bytes]]:
    """Yield each member of a zip file with its name, or else the file itself with none."""

    def read(opened: IO[bytes], name: object) -> bytes:
        if len(content := opened.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise InvalidArgument(f"{name} passes the limit of {_MOST_BYTES // 1024**2} MiB")
        return content

    with file.open("rb") as opened:
        if not opened.peek(2).startswith(b"PK"):
            yield "", read(opened, file)
            return
        try:
            with zipfile.ZipFile(opened) as archive:
                for member in (each for each in archive.infolist() if not each.is_dir()):
                    with archive.open(member) as inner:
                        yield member.filename, read(inner, member.filename)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InvalidArgument(f"{file} is a zip file that cannot be read: {error}") from None


def _require_installation_keys(connect: Connect, signers: set[str]) -> None:
    from signoff_core.evidence.verifying import NotVerified

    if not connect.has_address:
        # The file's own fingerprint is left out, since passing that back as --key would prove nothing.
        raise NotVerified(msg("access.no_trusted_key"))
    with connect() as client:
        if not signers <= {known.fingerprint for known in client.evidence.keys()}:  # noqa: SIM118
            raise NotVerified(msg("access.foreign_key"))


@connected
def evidence(
    connect: Connect,
    request: RequestRef,
    html: Annotated[bool, typer.Option("--html", help="A page to print, in place of the signed file.")] = False,
) -> None:
    """Write a request's evidence file to standard output."""
    with connect() as client:
        request = client.instances.id_of(request)
        sys.stdout.buffer.write(client.evidence.page(request) if html else client.evidence.export(request))


@connected
def migrate(
    connect: Connect,
    request: RequestRef,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="The version to move it to.")],
    pairs: NodeMap = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and change nothing.")] = False,
    as_json: AsJson = False,
    key: Key = None,
) -> None:
    """Move a running request to another version."""
    node_map = renamed_nodes(pairs)
    with connect() as client:
        request = client.instances.id_of(request)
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
        (
            s.title,
            s.visits,
            *map(_duration, (s.average_ms, s.median_ms, s.p90_ms, s.longest_ms)),
            s.waiting,
            _duration(s.longest_wait_ms),
        )
        for s in figures.steps
    ]
    print_table(("Step", "Visits", "Average", "Median", "90% within", "Longest", "Waiting", "Longest wait"), rows)
    if figures.catching_up:
        say("Some finished requests are not counted yet. Ask again to count more.", err=True)
    if figures.waiting_cut:
        say("Some running requests are not counted yet. Ask again to count more.", err=True)


def _duration(ms: int | None) -> timedelta | None:
    return None if ms is None else timedelta(seconds=ms // 1000)
