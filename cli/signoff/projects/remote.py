"""An installation, read as a project."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import TypeVar

from msgspec.structs import replace

from signoff.client import Client, models
from signoff_core.model import exact
from signoff_core.projects.model import (
    MODELS,
    CalendarFile,
    Category,
    FormFile,
    Grant,
    Kind,
    Part,
    ProcessFile,
    Project,
    Settings,
    TableFile,
    TotalFile,
)
from signoff_core.wire.common import Editable

P = TypeVar("P", bound=Part)
REVIEWED: dict[Kind, models.ReviewedKind] = {
    "calendars": "calendar",
    "tables": "table",
    "totals": "total",
    "processes": "definition",
}
CALLER = "definition:"


@dataclass
class Remote:
    """`project` has the processes that are published."""

    project: Project = field(default_factory=Project)
    definitions: dict[str, models.WorkflowDefinition] = field(default_factory=dict)
    grants: dict[str, models.Grants] = field(default_factory=dict)
    """With a calling definition named by its key."""
    versions: dict[str, list[models.VersionSummary]] = field(default_factory=dict)
    form_versions: dict[str, int] = field(default_factory=dict)
    reviews: dict[tuple[str, str], str | None] = field(default_factory=dict)
    etags: dict[tuple[str, str], str] = field(default_factory=dict)

    def fingerprints(self) -> dict[str, str]:
        """Return a digest of each resource, by which a later change to it is noticed."""
        project = self.project
        parts = {f"{kind}/{name}": part for kind in MODELS for name, part in project.parts(kind).items()}
        parts |= {f"categories/{name}": part for name, part in project.settings.categories.items()}
        return {name: sha256(exact.canonical(part.stated())).hexdigest() for name, part in parts.items()}


def read(client: Client) -> Remote:
    remote = Remote(reviews={(each.kind, each.name): each.process for each in client.reviews.list()})

    def part(model: type[P], kind: Kind, name: str, shown: Editable, **instead: None) -> None:
        fields = exact.to_json(shown) | instead | {"review": remote.reviews.get((REVIEWED.get(kind, ""), name))}
        names = (info.alias or key for key, info in model.model_fields.items())
        remote.project.parts(kind)[name] = model.model_validate({key: fields[key] for key in names})
        remote.etags[kind, name] = shown.etag

    categories = {each.name: each for each in client.categories.list()}
    remote.etags |= {("categories", name): each.etag for name, each in categories.items()}
    remote.project.settings = Settings(
        queues=[each.name for each in client.queues.list()],
        categories={name: Category(title=each.title, order=each.order) for name, each in categories.items()},
        collections={each.name: each.form for each in client.collections.list()},
    )
    for form in client.forms.list():
        part(FormFile, "forms", form.name, client.forms.get(form.name))
        remote.form_versions[form.name] = form.version
    for calendar in client.calendars.list():
        part(CalendarFile, "calendars", calendar.name, calendar)
    for table in client.tables.list():
        unscheduled = {} if table.effective_from > table.created_at else {"effective_from": None}
        part(TableFile, "tables", table.name, client.tables.get(table.name), **unscheduled)
    for total in client.totals.list():
        part(TotalFile, "totals", total.name, total)
    _read_processes(client, remote)
    return remote


def _read_processes(client: Client, remote: Remote) -> None:
    remote.definitions = {each.name: each for each in client.definitions.list()}
    keys = {CALLER + each.id: CALLER + name for name, each in remote.definitions.items()}
    for name, definition in remote.definitions.items():
        grants = remote.grants[name] = client.definitions.grants(name)
        grants.grants = [replace(each, subject=keys.get(each.subject, each.subject)) for each in grants.grants]
        remote.versions[name] = list(client.definitions.versions(name))
        if definition.latest_version:
            remote.project.processes[name] = ProcessFile(
                review=remote.reviews.get(("definition", name)),
                title=definition.title,
                description=definition.description,
                category=definition.category,
                grants=[Grant.model_validate(each) for each in exact.to_json(sorted(grants.grants))],
                specification=client.definitions.version(name, definition.latest_version).specification,
            )
