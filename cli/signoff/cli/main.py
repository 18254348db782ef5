"""Every command. Each imports what it needs when it runs, so that none waits for the others."""

import typer

from signoff.cli import (
    attachments,
    checking,
    controls,
    converting,
    directory,
    hosting,
    instances,
    jobs,
    packages,
    projects,
    publishing,
    searching,
    tables,
    tasks,
)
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
app.command()(checking.check)
app.command()(projects.init)
app.command("test")(projects.run_scenarios)
app.command()(projects.plan)
app.command()(projects.apply)
app.command()(projects.pull)
app.command()(publishing.publish)
app.command()(publishing.retire)
app.command()(instances.start)
app.command()(tasks.inbox)
app.command("approve")(tasks.approve)
app.command("reject")(tasks.reject)
app.command()(instances.show)
app.command("list")(searching.list_requests)
app.command()(searching.report)
app.command()(instances.restore)
app.command()(packages.export)
app.command("import")(packages.import_package)
app.command()(packages.import_tables)
app.command()(converting.convert)
app.command()(hosting.bootstrap)
app.command()(hosting.backup)
app.command()(hosting.doctor)
app.command()(hosting.deploy)
app.command()(controls.evidence)
app.command()(controls.verify)
app.command()(controls.migrate)
app.command()(controls.insight)
app.add_typer(attachments.app, name="attachments")
app.add_typer(tables.tables, name="tables")
app.add_typer(tables.totals, name="totals")
app.add_typer(jobs.app, name="jobs")
app.add_typer(directory.app, name="directory")
