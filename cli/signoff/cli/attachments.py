"""`signoff attachments`."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from signoff.cli.options import AsJson, Connect, Key, RequestRef, connected
from signoff.cli.output import print_json, print_table, say
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument

if TYPE_CHECKING:
    from signoff.client import Client

app = typer.Typer(help="Upload, list, download and remove a request's files.", no_args_is_help=True)

AttachmentId: TypeAlias = Annotated[str, typer.Argument(help="The attachment's id.")]


@app.command()
@connected
def stage(
    connect: Connect,
    file: Path,
    key: Key = None,
) -> None:
    """Upload a file, and print the id to give as the value of an attachment field."""
    content = _content(file)
    with connect() as client:
        say(client.attachments.stage(file.name, content, idempotency_key=key).id)


@app.command()
@connected
def add(
    connect: Connect,
    request: RequestRef,
    file: Path,
    key: Key = None,
) -> None:
    """Attach a file to a running request, and print its id."""
    content = _content(file)
    with connect() as client:
        request = client.instances.id_of(request)
        say(client.attachments.upload(request, file.name, content, idempotency_key=key).attachment.id)


@app.command("list")
@connected
def list_attachments(
    connect: Connect,
    request: RequestRef,
    as_json: AsJson = False,
) -> None:
    """List a request's files."""
    with connect() as client:
        request = client.instances.id_of(request)
        found = list(client.attachments.list(request, archived=True))
    if as_json:
        print_json(found)
    elif found:
        rows = [(each.id, each.added_at, each.added_by, each.field, each.size, each.name) for each in found]
        print_table(("ID", "ADDED", "BY", "FIELD", "BYTES", "NAME"), rows)
    else:
        say("No attachments.")


@app.command()
@connected
def download(
    connect: Connect,
    request: RequestRef,
    attachment: AttachmentId,
    file: Annotated[Path, typer.Argument(help="Where to save it. An existing file is not replaced.")],
) -> None:
    """Save a file, having checked its SHA-256."""
    with connect() as client:
        request = client.instances.id_of(request)
        content = client.attachments.download(request, attachment, archived=True)
    with file.open("xb") as saved:
        saved.write(content)


@app.command()
@connected
def remove(
    connect: Connect,
    request: RequestRef,
    attachment: AttachmentId,
    key: Key = None,
) -> None:
    """Remove a file that you attached, unless someone has approved since."""
    with connect() as client:
        request = client.instances.id_of(request)
        client.attachments.remove(request, attachment, idempotency_key=key)
    say("Removed. The history keeps its name and hash.")


def staged(client: "Client", files: list[Path], key: str) -> list[str]:
    """Upload the files of one command. Repeating it under the same key gives the same ids."""
    from signoff.client.errors import CallError

    if len(files) > limits.ATTACHMENTS_PER_COMMAND:
        raise InvalidArgument(f"A start takes at most {limits.ATTACHMENTS_PER_COMMAND} files")
    ids = []
    for position, file in enumerate(files):
        own_key = hashlib.sha256(f"{position} {key}".encode()).hexdigest()
        try:
            ids.append(client.attachments.stage(file.name, _content(file), idempotency_key=own_key).id)
        except CallError as error:
            error.idempotency_key = key
            raise
    return ids


def _content(file: Path) -> bytes:
    with file.open("rb") as opened:
        content = opened.read(limits.ATTACHMENT_BYTES + 1)
    if not 0 < len(content) <= limits.ATTACHMENT_BYTES:
        raise InvalidArgument(f"{file} is empty, or passes the limit of {limits.ATTACHMENT_BYTES // 1024**2} MiB")
    return content
