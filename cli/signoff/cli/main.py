"""Every command. Each imports what it needs when it runs, so that none waits for the others."""

import typer

from signoff.cli import directory, hosting
from signoff.cli.failures import ReportingGroup

app = typer.Typer(
    cls=ReportingGroup,
    help="Approval workflows that cannot get stuck.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

app.command()(hosting.serve)
app.command()(hosting.bootstrap)
app.command()(hosting.backup)
app.command()(hosting.deploy)
app.add_typer(directory.app, name="directory")
