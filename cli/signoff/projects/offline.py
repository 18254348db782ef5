"""Loading a project into a Signoff in memory, to check and to test it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import msgspec

from signoff.client import Client, models
from signoff.client.errors import ApiError, HeldForReview
from signoff.host import in_memory
from signoff.host.in_memory import InMemory
from signoff.projects.planning import Planner, Step
from signoff.projects.remote import REVIEWED, Remote
from signoff_core.model import exact
from signoff_core.model.errors import NotFound
from signoff_core.model.problems import Problem
from signoff_core.projects import uses
from signoff_core.projects.documents import Document, Mistake, Mistakes
from signoff_core.projects.model import Project

_ABOUT_PEOPLE = ("UNKNOWN_USER", "UNKNOWN_DEPARTMENT", "NO_MEMBERS")


@dataclass
class Loading:
    client: Client
    problems: list[Mistake] = field(default_factory=list)
    warnings: list[Mistake] = field(default_factory=list)

    def load(self, project: Project) -> None:
        """Apply it, noting every problem and warning. A review's approvers are left to the installation to check."""
        self._hire(project)
        # Rows that take effect later are checked and tested as they will then be.
        tables = {name: file.model_copy(update={"effective_from": None}) for name, file in project.tables.items()}
        failed: set[str] = set()
        for step in Planner(self.client, replace(project, tables=tables), Remote()).steps():
            try:
                result = step.run()
            except HeldForReview:
                continue
            except ApiError as error:
                # The process could not be created, and the reason for that has been noted.
                if error.status == NotFound.status and step.resource in failed:
                    continue
                failed.add(step.resource)
                if step.names_review:
                    if error.details.get("message_id") == "review.input_unfit":
                        self.problems.append(_document(project, step).mistake(["review"], error.message))
                    continue
                found = [_located(project, step, each) for each in error.problems]
                path = str(error.details.get("field") or "").split(".")
                self.problems += found or [_document(project, step).mistake(_place(step, path), error.message)]
            else:
                warnings = result.warnings if isinstance(result, models.WorkflowVersionResult) else []
                shown = (each for each in warnings if project.people or each.code not in _ABOUT_PEOPLE)
                self.warnings += [_located(project, step, each) for each in shown]
        for kind in REVIEWED:
            for name, file in project.parts(kind).items():
                if file.review and file.review not in project.processes:
                    missing = f"The project has no process {file.review!r} to review this"
                    self.problems.append(project.documents[kind, name].mistake(["review"], missing))

    def _hire(self, project: Project) -> None:
        """Grants name the installation's own people, so those who are not among the sample people get a stand-in."""
        people = project.people.stated() if project.people else {}
        for kind, name in uses.named_in(grant for file in project.processes.values() for grant in file.grants):
            if all(each.get("id") != name for each in people.setdefault(kind, [])):
                people[kind].append({"id": name, "name": name})
        try:
            stated = exact.convert(people, models.DirectoryImportRequest)
            self.client.directory.upsert(users=stated.users, departments=stated.departments)
        except (ApiError, msgspec.ValidationError) as error:
            document = project.documents.get(("", "people"), project.documents["", "signoff"])
            first = (error.details.get("problems") or [{}])[0] if isinstance(error, ApiError) else {}
            place = (
                re.findall(r"\w+", str(error).rpartition("$")[2]) if not first else [first["records"], first["index"]]
            )
            self.problems.append(document.mistake(place, str(error)))


@contextmanager
def loaded(project: Project, now: int | None = None) -> Iterator[tuple[InMemory, list[Mistake]]]:
    """Give the installation and the warnings, or raise the problems."""
    with in_memory.empty(now) as installation:
        loading = Loading(installation.client)
        loading.load(project)
        if loading.problems:
            raise Mistakes(loading.problems)
        installation.settle()
        yield installation, loading.warnings


def _document(project: Project, step: Step) -> Document:
    return project.documents.get((step.kind, step.name), project.documents["", "signoff"])


def _place(step: Step, path: list[str]) -> list[str]:
    if step.kind in ("queues", "categories", "collections"):
        return [step.kind, step.name]
    return ["grants"] if step.sets_grants else path


def _located(project: Project, step: Step, problem: Problem) -> Mistake:
    place: list[str | int] = ["rows"] if step.kind == "tables" else ["specification", "settings"]
    if step.kind == "processes" and (problem.edge_id or problem.node_id):
        key, cell_id = ("edges", problem.edge_id) if problem.edge_id else ("nodes", problem.node_id)
        cells = project.processes[step.name].specification["body"]["graph"][key]
        place = [
            "specification",
            "body",
            "graph",
            key,
            *(at for at, cell in enumerate(cells) if str(cell.get("id")) == cell_id),
        ]
    sample = "" if problem.sample is msgspec.UNSET else f" Sample input: {exact.dumps(problem.sample).decode()}"
    return _document(project, step).mistake(place[:5], problem.message + sample, problem.code)
