"""Commands for whoever runs an installation. Each imports the host itself, so other commands start quickly."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from signoff.cli.output import say
from signoff.host.errors import HostError
from signoff_core.model.errors import Unavailable
from signoff_core.model.people import Permission
from signoff_core.ports.table import Contention, StoreFault

_DATA = Path(".signoff")
_DATA_HELP = "The data directory of an embedded installation."
_WORKFLOW_ACCESS = {Permission.DEFINITIONS_READ, Permission.DEFINITIONS_PUBLISH}

_Region = Annotated[
    str | None, typer.Option(metavar="NAME", help="The AWS region.", show_default="AWS_REGION, or your profile's")
]


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. 0 takes a free one.")] = 8080,
    data: Annotated[Path, typer.Option(help=_DATA_HELP, file_okay=False)] = _DATA,
    demo: Annotated[bool, typer.Option("--demo", help="Add a small company, and a switch between its people.")] = False,
    test_clock: Annotated[bool, typer.Option("--test-clock", help="Let POST /_dev/clock move time forward.")] = False,
    aws_endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Keep data in an emulator's DynamoDB and S3.")
    ] = None,
) -> None:
    """Run Signoff on this machine."""
    from signoff.host import greeting, server

    with _explained(), server.opened(server.Options(port, data, demo, test_clock, aws_endpoint)) as host:
        typer.echo(greeting.for_server(host))
        host.run()


def bootstrap(
    stack: Annotated[str | None, typer.Option(metavar="NAME", help="A stack on AWS.")] = None,
    data: Annotated[Path | None, typer.Option(help=_DATA_HELP, file_okay=False, show_default=str(_DATA))] = None,
    namespace: Annotated[str, typer.Option(metavar="NAME", help="Created unless it exists.")] = "default",
    workflow_access: Annotated[
        bool, typer.Option("--workflow-access", help="Also allow reading and publishing definitions.")
    ] = False,
    region: _Region = None,
) -> None:
    """Create a namespace and a credential for it, and print the token."""
    from signoff.host.settings import read_settings
    from signoff.host.stack import bootstrap as bootstrap_stack
    from signoff_core.adapters.embedded import embedded_runtime
    from signoff_core.services.auth import namespaces

    if stack and data:
        raise typer.BadParameter("give either --stack or --data")
    if region and not stack:
        raise typer.BadParameter("--region needs --stack")
    permissions = [each for each in Permission if workflow_access or each not in _WORKFLOW_ACCESS]
    with _explained():
        if stack:
            token = bootstrap_stack(stack, region, namespace, permissions)
        else:
            runtime = embedded_runtime(data or _DATA, read_settings(os.environ, "").config)
            token = namespaces.bootstrap(runtime, namespace, permissions)
    typer.echo(f"A credential for the namespace {namespace}. Its token is not shown again:", err=True)
    typer.echo(token)


def backup(
    destination: Annotated[Path, typer.Argument(help="A folder that does not exist yet.")],
    data: Annotated[Path, typer.Option(help=_DATA_HELP)] = _DATA,
) -> None:
    """Copy an embedded installation's data, even while it is being served."""
    from signoff.host.data_directory import back_up

    with _explained():
        back_up(data, destination)
    typer.echo(f"Saved. To restore, serve it or a copy of it: signoff serve --data {destination}")


def doctor(
    stack: Annotated[str | None, typer.Option(metavar="NAME", help="A stack on AWS.")] = None,
    data: Annotated[Path | None, typer.Option(help=_DATA_HELP, file_okay=False, show_default=str(_DATA))] = None,
    repair: Annotated[bool, typer.Option("--repair", help="Send again the work that was set aside or lost.")] = False,
    region: _Region = None,
) -> None:
    """Check the settings and all stored data, and name what is wrong."""
    from signoff.host.doctor import examine_directory, examine_stack

    if stack and data:
        raise typer.BadParameter("give either --stack or --data")
    count = 0
    with _explained():
        faults = (
            examine_stack(stack, region, repair=repair) if stack else examine_directory(data or _DATA, repair=repair)
        )
        for fault in faults:
            say(f"{fault.where}: {fault.what}")
            count += 1
    say(f"Faults found: {count}." if count else "Nothing is wrong.")
    raise typer.Exit(1 if count else 0)


def deploy(
    stack: Annotated[str, typer.Option(metavar="NAME", help="Created, or updated if it exists.")] = "signoff",
    parameter: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A stack parameter. May be repeated.")
    ] = None,
    region: _Region = None,
) -> None:
    """Deploy the stack and the console to the account of your AWS credentials."""
    from signoff.host.greeting import FIRST_RUN
    from signoff.host.stack import deploy as deploy_stack
    from signoff.host.stack import setup_link

    pairs = [each.partition("=") for each in parameter or []]
    if not all(equals for _, equals, _ in pairs):
        raise typer.BadParameter("write each as NAME=VALUE", param_hint="--parameter")
    parameters = {name: value for name, _, value in pairs}
    with _explained():
        outputs = deploy_stack(stack, parameters, region, lambda to: typer.echo(f"Deploying {stack} to {to}"))
        typer.echo(f"Signoff is at {outputs['ConsoleUrl']}")
        if link := setup_link(outputs):
            typer.echo(f"{FIRST_RUN}\n  {link}")
    where = f"--stack {stack} --region {region}" if region else f"--stack {stack}"
    typer.echo(f"For a first token: signoff bootstrap {where} --workflow-access")


@contextmanager
def _explained() -> Iterator[None]:
    """An operator is shown the causes that the API keeps from its callers."""
    from signoff_core.adapters.aws.errors import AWS_ERRORS

    try:
        yield
    except (StoreFault, Contention, *AWS_ERRORS) as error:
        raise HostError(str(error)) from error
    except Unavailable as error:
        raise HostError(f"{error.message}: {error.__cause__}") from error
    except sqlite3.Error as error:
        raise HostError(f"The database in the data directory cannot be used: {error}") from error
