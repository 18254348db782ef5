"""What it would take to make an installation match a project, in the order in which it can be done."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from signoff.client import Client, models
from signoff.projects import words
from signoff.projects.remote import REVIEWED, Remote
from signoff_core.model import exact
from signoff_core.model.errors import StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.specification import digest
from signoff_core.projects import uses
from signoff_core.projects.model import MODELS, Kind, ProcessFile, Project
from signoff_core.services.definitions import diff


@dataclass
class Step:
    kind: str
    """The folder of the file that asks for it, or the key in signoff.yaml."""
    name: str
    headline: str
    run: Callable[[], object]
    details: list[str] = field(default_factory=list)
    needs: set[str] = field(default_factory=set)
    """The resources whose new content it must wait for."""
    is_content: bool = True
    sets_grants: bool = False
    names_review: bool = False

    @property
    def resource(self) -> str:
        return f"{self.kind}/{self.name}"


@dataclass
class Planner:
    client: Client
    project: Project
    remote: Remote
    reason: str = "Applied from a project"
    confirm: list[str] = field(default_factory=list)
    """Read when a version is published, so that it can be filled in after the plan has been shown."""
    published: set[str] = field(default_factory=set)
    """The processes that get a new version."""

    def steps(self) -> list[Step]:
        """Grants go before versions, so that a new process can never be started by the wrong people."""
        names = uses.in_order(self.project)
        steps = [*self._settings(), *self._forms(), *self._collections(), *self._rules()]
        for part in (self._description, self._grants, self._version):
            steps += [step for name in names for step in part(name, self.project.processes[name])]
        return [*steps, *self._reviews()]

    def left_alone(self) -> list[str]:
        here, there = self.project, self.remote.project
        return [f"{kind}/{name}" for kind in MODELS for name in there.parts(kind) if name not in here.parts(kind)]

    def _settings(self) -> Iterator[Step]:
        here, there = self.project.settings, self.remote.project.settings
        for name in here.queues:
            if name not in there.queues:
                yield Step("queues", name, f"Create the queue {name}", partial(self.client.queues.create, name))
        for name, category in here.categories.items():
            fields = category.model_dump()
            if name not in there.categories:
                create = partial(self.client.categories.create, name, **fields)
                yield Step("categories", name, f"Create the category {name}", create)
            elif category != there.categories[name]:
                update = partial(self.client.categories.update, name, etag=self._etag("categories", name), **fields)
                details = _differences(there.categories[name].model_dump(), fields)
                yield Step("categories", name, f"Change the category {name}", update, details)

    def _forms(self) -> Iterator[Step]:
        for name, form in self.project.forms.items():
            old, fields = self.remote.project.forms.get(name), form.model_dump(by_alias=True)
            if old is None:
                yield Step("forms", name, f"Create the form {name}", partial(self.client.forms.create, name, **fields))
            elif details := _differences(old.stated(), form.stated()):
                update = partial(self.client.forms.update, name, etag=self._etag("forms", name), **fields)
                yield Step("forms", name, f"Change the form {name}", update, details)

    def _collections(self) -> Iterator[Step]:
        for name, form in self.project.settings.collections.items():
            # A collection's form cannot be changed, and the service says so.
            if self.remote.project.settings.collections.get(name) != form:
                create = partial(self.client.collections.create, name, form)
                yield Step("collections", name, f"Create the collection {name}", create)

    def _rules(self) -> Iterator[Step]:
        for kind in ("calendars", "tables", "totals"):
            for name, file in self.project.parts(kind).items():
                old, content = self.remote.project.parts(kind).get(name), file.content()
                if old is None or exact.canonical(old.content()) != exact.canonical(content):
                    headline = f"{'Change' if old else 'Create'} the {REVIEWED[kind]} {name}"
                    details = self._rule_differences(kind, old.content(), content) if old else []
                    yield Step(kind, name, headline, partial(self._save_rule, kind, name, content), details)

    @staticmethod
    def _rule_differences(kind: Kind, old: JsonObject, new: JsonObject) -> list[str]:
        if kind != "tables":
            return _differences(old, new)
        rows = diff.of_tables(*(exact.convert(each, models.SaveTableRequest) for each in (old, new)))
        dates = ({"effective_from": each.get("effective_from")} for each in (old, new))
        return [*words.differences(rows), *_differences(*dates)]

    def _save_rule(self, kind: Kind, name: str, content: JsonObject) -> object:
        etag = self._etag(kind, name)
        if kind == "tables":
            return self.client.tables.save(name, content | {"reason": self.reason}, etag=etag or '"0"')
        if kind == "totals":
            return self.client.totals.save(
                name, content.get("by", []), content["period"], timezone=content.get("timezone"), etag=etag
            )
        return self.client.calendars.save(name, content, etag=etag)

    def _description(self, name: str, file: ProcessFile) -> Iterator[Step]:
        old, fields = self.remote.definitions.get(name), file.model_dump(include={"title", "description", "category"})
        if old is None:
            yield Step(
                "processes", name, f"Create the process {name}", partial(self._create, name, file), is_content=False
            )
        elif details := _differences({key: getattr(old, key) for key in fields}, fields):
            yield Step(
                "processes",
                name,
                f"Describe {name} anew",
                partial(self._describe, name, file),
                details,
                is_content=False,
            )

    def _create(self, name: str, file: ProcessFile) -> None:
        """Unlike the route under /v1, the designer's takes every key that a definition can have."""
        request = models.CreateDesignRequest(
            name=file.title, code=name, description=file.description, category=file.category
        )
        self.client.designs.create(request)

    def _describe(self, name: str, file: ProcessFile) -> None:
        """Only a draft can be saved, so one is opened for the purpose unless somebody has one open."""
        designs = self.client.designs
        design = designs.get(name)
        opened = designs.reopen(name, etag=design.etag) if design.status == models.DesignStatus.PUBLISHED else None
        changes = models.SaveDesignRequest(name=file.title, description=file.description, category=file.category)
        saved = designs.save(name, changes, etag=(opened or design).etag)
        if opened:
            designs.discard_draft(name, etag=saved.etag)

    def _grants(self, name: str, file: ProcessFile) -> Iterator[Step]:
        old = self.remote.grants.get(name)
        before, after = old.grants if old else [], _with_managers(file, old.grants if old else [])
        if old is None or set(before) != set(after):
            details = list(words.differences(diff.of_grants(before, after)))
            run = partial(self._set_grants, name, file, old.etag if old else None)
            yield Step("processes", name, f"Set the grants of {name}", run, details, is_content=False, sets_grants=True)

    def _set_grants(self, name: str, file: ProcessFile, etag: str | None) -> None:
        now = self.client.definitions.grants(name)
        self.client.definitions.set_grants(name, _with_managers(file, now.grants), etag=etag or now.etag)

    def _version(self, name: str, file: ProcessFile) -> Iterator[Step]:
        versions, used = self.remote.versions.get(name, []), uses.uses_of(file)
        details = list(self._newer_parts(file, versions[0])) if versions else []
        old = self.remote.project.processes.get(name)
        if old and digest(old.specification) == digest(file.specification) and not details:
            return
        self.published.add(name)
        taken = {each.version for each in versions}
        version = next(str(number) for number in count(len(versions) + 1) if str(number) not in taken)
        needs = {
            f"{kind}/{each}" for kind in ("calendars", "tables", "totals", "processes") for each in getattr(used, kind)
        }
        run = partial(self._publish, name, file, version, versions[0].version if versions else None)
        yield Step("processes", name, f"Publish {name} as version {version}", run, details, needs)

    def _newer_parts(self, file: ProcessFile, latest: models.VersionSummary) -> Iterator[str]:
        """A version keeps the forms and sub-processes that it was published with."""
        for name, version in latest.forms.items():
            here, there = self.project.forms.get(name), self.remote.project.forms.get(name)
            if here and (
                not there or here.form_schema != there.form_schema or version != self.remote.form_versions[name]
            ):
                yield f"it takes the newest form {name}"
        for node in uses.outline(file).nodes.values():
            call, frozen = node.data.call, latest.subprocesses.get(node.id)
            child = self.remote.definitions.get(call.definition_id or "") if call and call.version is None else None
            if child and frozen and (child.name in self.published or child.latest_version != frozen.version):
                yield f"step {node.id} calls the newest version of {child.name}"

    def _publish(self, name: str, file: ProcessFile, version: str, latest: str | None) -> models.WorkflowVersionResult:
        definitions = self.client.definitions
        if definitions.get(name).latest_version != latest:
            raise StateConflict(f"Someone has published {name} since the plan was made")
        return definitions.publish(name, file.specification, version=version, reason=self.reason, confirm=self.confirm)

    def _reviews(self) -> Iterator[Step]:
        """These go last, since from then on changes are held."""
        for kind, reviewed in REVIEWED.items():
            for name, file in self.project.parts(kind).items():
                if file.review != self.remote.reviews.get((reviewed, name)):
                    headline = (
                        f"Have {file.review} review changes to {name}" if file.review else f"Stop reviewing {name}"
                    )
                    run = partial(self.client.reviews.set, reviewed, name, file.review)
                    yield Step(kind, name, headline, run, is_content=False, names_review=True)

    def _etag(self, kind: str, name: str) -> str | None:
        return self.remote.etags.get((kind, name))


def _with_managers(file: ProcessFile, present: Sequence[models.Grant]) -> list[models.Grant]:
    stated = exact.convert([grant.stated() for grant in file.grants], list[models.Grant])
    names_managers = any(grant.right == models.Right.MANAGE for grant in stated)
    return stated if names_managers else [*(grant for grant in present if grant.right == models.Right.MANAGE), *stated]


def _differences(before: JsonObject, after: JsonObject) -> list[str]:
    return list(words.differences(diff.of_settings(before, after)))
