"""`signoff publish` and `signoff retire`."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from signoff.cli.files import read_specification_file
from signoff.cli.options import AsJson, Confirm, Connect, Key, connected
from signoff.cli.output import print_json, say
from signoff.cli.problems import describe
from signoff_core.model.exact import JsonObject
from signoff_core.wire.names import PlainName, Reason, VersionName

if TYPE_CHECKING:
    from signoff.client import Client, models

_PLAIN = "ASCII letters, digits, dots, hyphens and underscores (a letter or digit first)"


@connected
def publish(
    connect: Connect,
    file: Annotated[Path, typer.Argument(help="A specification or a graph, as JSON. - is standard input.")],
    name: Annotated[
        str | None, typer.Option(help="The definition, created if need be.", show_default="the file's name")
    ] = None,
    version: Annotated[str | None, typer.Option(help="The version's name.", show_default="the next number")] = None,
    reason: Annotated[str, typer.Option(help="For the audit log.")] = "Published from the command line",
    title: Annotated[str | None, typer.Option(help="A new definition's display name.")] = None,
    confirm: Confirm = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Publish a file as a version of a definition."""
    from signoff.client.errors import NotFound

    if name is None and str(file) == "-":
        raise typer.BadParameter("standard input has no name, so give one", param_hint="--name")
    name = file.stem if name is None else name
    if version is not None:
        _require(version, VersionName, "--version", f"up to 64 {_PLAIN}")
    _require(reason, Reason, "--reason", "1 to 1,024 characters")
    specification = read_specification_file(file)
    with connect() as client:

        def send() -> "models.WorkflowVersionResult":
            chosen = _version_for(client, name, specification) if version is None else version
            return client.definitions.publish(
                name, specification, version=chosen, reason=reason, confirm=confirm or None, idempotency_key=key
            )

        try:
            result = send()
        except NotFound:
            _create(client, name, title, specification, key)
            result = send()
        else:
            if title is not None:
                say(f"{name} exists and keeps its title. Change that in the designer.", err=True)
    if as_json:
        print_json(result)
        return
    say(*describe(result.warnings, "Warning"), err=True)
    done = "already had this as" if result.deduplicated else "is published as"
    say(f"{name} {done} version {result.version.version}.")


@connected
def retire(
    connect: Connect,
    definition: Annotated[str, typer.Argument(metavar="DEFINITION", help="Its key or id.")],
    version: Annotated[str, typer.Argument(metavar="VERSION", help="A version other than the latest.")],
    reason: Annotated[str | None, typer.Option(help="For the audit log.")] = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Stop programs from starting an earlier version. This cannot be undone."""
    with connect() as client:
        result = client.definitions.retire(definition, version, reason=reason, idempotency_key=key)
    if as_json:
        print_json(result)
        return
    done = "was already" if result.deduplicated else "is"
    say(f"Version {version} of {definition} {done} retired. Its running requests go on.")


def _require(value: str, kind: Any, option: str, rule: str) -> None:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise typer.BadParameter(f"{value[:130]!r} does not fit. Use {rule}", param_hint=option) from None


def _version_for(client: "Client", name: str, specification: JsonObject) -> str:
    """The latest version if it is the same, so that publishing twice is harmless, else the next unused number."""
    from signoff_core.model.specification import digest

    versions = list(client.definitions.versions(name))
    if versions and versions[0].content_digest == digest(specification):
        return versions[0].version
    taken = {each.version for each in versions}
    return next(str(number) for number in count(len(versions) + 1) if str(number) not in taken)


def _create(client: "Client", name: str, title: str | None, specification: JsonObject, key: str | None) -> None:
    """Checks first, so that a refused file leaves no empty definition behind."""
    from signoff.client.errors import InvalidArgument
    from signoff_core.model import exact

    _require(name, PlainName, "--name", f"up to 128 {_PLAIN} for a new definition, and --title for any other text")
    if problems := client.definitions.validate(specification).problems:
        raise InvalidArgument("The specification cannot be published", problems=exact.to_json(problems))
    client.definitions.create(name, title=title, idempotency_key=key)
