"""What the commands that call a service have in common."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

if TYPE_CHECKING:
    from signoff.client import Client

Url: TypeAlias = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="The service's address.", show_default="SIGNOFF_URL")
]
Token: TypeAlias = Annotated[
    str | None, typer.Option("--token", metavar="TOKEN", help="A credential's token.", show_default="SIGNOFF_TOKEN")
]
AsUser: TypeAlias = Annotated[
    str | None, typer.Option("--as", metavar="USER", help="Act as this person. Needs users:act-as.")
]
AsJson: TypeAlias = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Key: TypeAlias = Annotated[
    str | None,
    typer.Option("--idempotency-key", metavar="KEY", help="Repeating the command with the same key does it once."),
]
Assignees: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--assignee", metavar="NODE=USER", help="Pick someone for a later step. May be repeated."),
]


def connect(url: str | None, token: str | None, user: str | None = None) -> "Client":
    from signoff.client import Client

    client = Client(url, token)
    return client if user is None else client.acting_as(user)


def chosen_people(pairs: list[str] | None) -> dict[str, list[str]] | None:
    chosen: dict[str, list[str]] = {}
    for pair in pairs or []:
        node, _, user = pair.partition("=")
        if not node or not user:
            raise typer.BadParameter("write each as NODE=USER", param_hint="--assignee")
        chosen.setdefault(node, []).append(user)
    return chosen or None
