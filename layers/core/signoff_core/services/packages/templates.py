"""Creating a definition from a template."""

from typing import Literal

from msgspec import structs
from msgspec.structs import replace

from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.projects import templates, uses
from signoff_core.projects.model import ProcessFile, Project
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command, repeatable
from signoff_core.services.definitions import categories, changes, drafts, lifecycle, lookup, registry
from signoff_core.services.definitions.repository import CATEGORIES, Draft
from signoff_core.services.packages import shared
from signoff_core.services.resources import queues
from signoff_core.services.resources.repository import QUEUES
from signoff_core.store.session import Session
from signoff_core.wire.categories import CreateCategoryRequest
from signoff_core.wire.definitions import WorkflowDefinitionResult
from signoff_core.wire.designer import PublishDesignRequest
from signoff_core.wire.grants import Grant, Right
from signoff_core.wire.templates import InstallTemplateRequest, Template, Templates


def listed(language: Literal["en", "zh"]) -> Templates:
    """A sub-process comes with its parent."""
    project = templates.everything(language)
    called = {name for file in project.processes.values() for name in uses.uses_of(file).processes}
    return Templates([_view(name, file) for name, file in project.processes.items() if name not in called])


def _view(name: str, file: ProcessFile) -> Template:
    steps = [node for node in uses.outline(file).nodes.values() if node.voting]
    rules = {rule.text for node in steps for rule in node.data.rules if rule.strategy in ("role", "post")}
    return Template(name, file.title, file.description, [node.title for node in steps], sorted(rules))


def install(call: Call, name: str, body: InstallTemplateRequest) -> WorkflowDefinitionResult:
    """Whatever it uses and finds here under the same name is left as it is."""
    project, unkeyed = templates.template(name, body.language), replace(call, idempotency=None)
    _create_shared(unkeyed, project, body)
    for child in uses.in_order(project):
        if child != name and lookup.by_key(call.session, child) is None:
            _publish(unkeyed, _create(unkeyed, child, project.processes[child].title, project.processes[child]).result)
    file = project.processes[name]
    definition_id, replayed = _create(call, body.key or name, body.title or file.title, file)
    if body.publish:
        _publish(unkeyed, definition_id)
    return WorkflowDefinitionResult(registry.view(call, changes.current(call.session, definition_id)), replayed)


def _create_shared(call: Call, project: Project, body: InstallTemplateRequest) -> None:
    for queue in project.settings.queues:
        if QUEUES.get(call.session, queue) is None:
            queues.create(call, queue)
    for name, category in project.settings.categories.items():
        if CATEGORIES.get(call.session, name) is None:
            categories.create(call, CreateCategoryRequest(name=name, title=category.title, order=category.order))
    zone = {"timezone": body.timezone} if body.timezone else {}
    rules = {
        "calendars": {name: file.content() | zone for name, file in project.calendars.items()},
        "tables": {name: file.content() for name, file in project.tables.items()},
        "totals": {name: file.content() for name, file in project.totals.items()},
    }
    _create_rules(call.session, call, rules)


@repeatable
def _create_rules(_: Session, call: Call, rules: dict[str, JsonObject]) -> None:
    shared.create_missing(call, rules)


@command("template.install")
def _create(call: Call, key: str, title: str, file: ProcessFile) -> str:
    new = changes.new(call, key, title, file.description, file.category)
    managers = [grant for grant in new.grants if grant.right is Right.MANAGE]
    definition = structs.replace(new, grants=(*managers, *exact.convert(file.stated()["grants"], list[Grant])))
    changes.log(call, "create", definition)
    return drafts.open_with(call.session, definition, Draft(file.specification)).id


def _publish(call: Call, definition_id: str) -> None:
    if changes.current(call.session, definition_id).latest_version is None:
        lifecycle.publish(call, definition_id, PublishDesignRequest(reason="From a template"))
