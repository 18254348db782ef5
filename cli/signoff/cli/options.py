"""What the commands that call a service have in common."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

if TYPE_CHECKING:
    from signoff.client import Client

AsJson: TypeAlias = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
RequestRef: TypeAlias = Annotated[str, typer.Argument(metavar="REQUEST", help="A request's number or id.")]
Key: TypeAlias = Annotated[
    str | None,
    typer.Option("--idempotency-key", metavar="KEY", help="Repeating the command with the same key does it once."),
]
Assignees: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--assignee", metavar="NODE=USER", help="Pick someone for a later step. May be repeated."),
]
NodeMap: TypeAlias = Annotated[
    list[str] | None, typer.Option("--map", metavar="OLD=NEW", help="A renamed node. May be repeated.")
]
Confirm: TypeAlias = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A control that this knowingly weakens. May be repeated.")
]
Timezone: TypeAlias = Annotated[
    str | None, typer.Option(metavar="ZONE", help="For times that have no offset, such as Asia/Shanghai.")
]
Encoding: TypeAlias = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the file, such as gbk or windows-1252.", show_default="detected")
]


def read_file(file: Path, most_bytes: int) -> bytes:
    """Read up to one byte more than the limit, so that a larger file can be refused. `-` is standard input."""
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as opened:
        return opened.read(most_bytes + 1)


@dataclass(frozen=True, kw_only=True)
class Connect:
    """The options that say where to connect and as whom. Calling it gives a client."""

    as_user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="Act as this person. Needs users:act-as.")
    ] = None
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The service's address.", show_default="SIGNOFF_URL")
    ] = None
    token: Annotated[
        str | None, typer.Option("--token", metavar="TOKEN", help="A credential's token.", show_default="SIGNOFF_TOKEN")
    ] = None

    @property
    def has_address(self) -> bool:
        return bool(self.url or os.environ.get("SIGNOFF_URL"))

    def __call__(self) -> "Client":
        from signoff.client import Client

        client = Client(self.url, self.token)
        return client if self.as_user is None else client.acting_as(self.as_user)


def with_options(parameter: str, group: type, command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of a dataclass, in place of the parameter that takes it."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(**{parameter: group(**{name: arguments.pop(name) for name in shared})}, **arguments)

    shared, signature = inspect.signature(group).parameters, inspect.signature(command)
    parameters = [each for each in signature.parameters.values() if each.name != parameter] + list(shared.values())
    run.__dict__["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


connected = partial(with_options, "connect", Connect)


def chosen_people(pairs: list[str] | None) -> dict[str, list[str]] | None:
    chosen: dict[str, list[str]] = {}
    for node, user in _split(pairs, "--assignee", "NODE=USER"):
        chosen.setdefault(node, []).append(user)
    return chosen or None


def renamed_nodes(pairs: list[str] | None) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for old, new in _split(pairs, "--map", "OLD=NEW"):
        if renamed.setdefault(old, new) != new:
            raise typer.BadParameter(f"{old!r} is given two new names", param_hint="--map")
    return renamed


def _split(pairs: list[str] | None, option: str, form: str) -> Iterator[tuple[str, str]]:
    for pair in pairs or []:
        left, _, right = pair.partition("=")
        if not left or not right:
            raise typer.BadParameter(f"write each as {form}, unlike {pair!r}", param_hint=option)
        yield left, right
