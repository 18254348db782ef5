"""A whole Signoff in memory, into which a project is loaded to be checked and tested."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from signoff.client import Client, models
from signoff.client.errors import ApiError
from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff.host.transport import DirectTransport
from signoff.projects.planning import Planner, Step
from signoff.projects.remote import REVIEWED, Remote
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model import exact
from signoff_core.model.problems import Problem
from signoff_core.ports.runtime import Config
from signoff_core.projects import uses
from signoff_core.projects.documents import Document, Mistake
from signoff_core.projects.model import Project
from signoff_core.services.auth import namespaces

_CONFIG = Config(max_definitions=10_000)
_ABOUT_PEOPLE = ("UNKNOWN_USER", "UNKNOWN_DEPARTMENT")


class Offline:
    def __init__(self, folder: Path, table: SqliteTable, now: int, token: str | None = None) -> None:
        self._folder, self._table, self.clock = folder, table, SettableClock(now)
        self._runtime = embedded_runtime(folder, _CONFIG, self.clock, table=table)
        self._host = Installation(self._runtime)
        self._token = token or namespaces.bootstrap(self._runtime, "project", models.Permission)
        self.client = Client("http://signoff.invalid", self._token, transport=DirectTransport(self._host))
        self.problems: list[Mistake] = []
        self.warnings: list[Mistake] = []

    @contextmanager
    def copy(self, now: int) -> Iterator["Offline"]:
        with closing(self._table.copy_in_memory()) as table:
            yield Offline(self._folder, table, now, self._token)

    def settle(self) -> None:
        self._host.triggers.drain()

    def next_due(self) -> int | None:
        return min((due for due, _ in self._runtime.scheduler.schedules.values()), default=None)

    def advance(self, milliseconds: int) -> None:
        """Everything that falls due on the way happens at its own time."""
        until = self.clock.now + milliseconds
        while (due := self.next_due()) is not None and due <= until:
            self.clock.now = max(due, self.clock.now)
            self.settle()
        self.clock.now = until

    def load(self, project: Project) -> None:
        """Apply it, noting every problem and warning. Reviews are checked by name, since they need the real people."""
        self._hire(project)
        for step in Planner(self.client, project, Remote()).steps():
            if step.names_review:
                continue
            try:
                result = step.run()
            except ApiError as error:
                found = [_located(project, step, each) for each in error.problems]
                field = str(error.details.get("field") or "").split(".")
                self.problems += found or [_document(project, step).mistake(_place(step, field), error.message)]
            else:
                warnings = result.warnings if isinstance(result, models.WorkflowVersionResult) else []
                shown = (each for each in warnings if project.people or each.code not in _ABOUT_PEOPLE)
                self.warnings += [_located(project, step, each) for each in shown]
        for kind in REVIEWED:
            for name, file in project.parts(kind).items():
                if file.review and file.review not in project.processes:
                    missing = f"The project has no process {file.review!r} to review this"
                    self.problems.append(project.documents[kind, name].mistake(["review"], missing))
        self.settle()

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
def loaded(project: Project, now: int) -> Iterator[Offline]:
    with TemporaryDirectory() as folder, closing(SqliteTable(":memory:")) as table:
        offline = Offline(Path(folder), table, now)
        offline.load(project)
        yield offline


def _document(project: Project, step: Step) -> Document:
    return project.documents.get((step.kind, step.name), project.documents["", "signoff"])


def _place(step: Step, field: list[str]) -> list[str]:
    if step.kind in ("queues", "categories", "collections"):
        return [step.kind, step.name]
    return ["grants"] if step.sets_grants else field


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
