"""Moving old definitions in, one at a time. Each looks at what is already there, so a run can be repeated."""

from collections.abc import Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET, Struct

from signoff.client import errors, models
from signoff.client.client import Client
from signoff.importers.old_graphs import data_of, graph_of, member
from signoff.importers.old_tables import OldDefinition, OldTables, guid
from signoff_core.checks import check_specification
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.specification import digest, normalise_specification

Outcome: TypeAlias = Literal["published", "draft", "disabled", "unchanged", "differs", "unpublishable", "failed"]

_STATUSES = ("Draft", "Published", "Disabled")
_WANTED: tuple[Outcome, ...] = ("draft", "published", "disabled")


class Move(Struct):
    code: str
    outcome: Outcome = "failed"
    version: str | None = None
    nodes: int = 0
    edges: int = 0
    notes: list[str] = []
    problems: list[Problem] = []
    warnings: list[Problem] = []

    @property
    def needs_attention(self) -> bool:
        return self.outcome in ("differs", "unpublishable", "failed")


class Mover:
    """With no client, which only a dry run allows, nothing is looked up."""

    def __init__(self, tables: OldTables, client: Client | None, *, dry_run: bool, timezone: str | None) -> None:
        self.old, self.client, self.dry_run, self.timezone = tables.definitions, client, dry_run, timezone
        self.moves = {old_id: Move(definition.code) for old_id, definition in self.old.items()}
        self._count: int | None = None
        """In a dry run, the definitions that there would be by now."""
        self._coming: set[str] = set()
        """In a dry run, the codes that a real one would have published by now."""

    def run(self) -> Iterator[Move]:
        graphs = {}
        for old_id, move in self.moves.items():
            try:
                graphs[old_id] = self._graph(self.old[old_id], move)
            except InvalidArgument as error:
                move.notes.append(error.message)
                yield move
        for old_id in self._children_first(graphs):
            move = self.moves[old_id]
            try:
                self._move(self.old[old_id], graphs[old_id], move)
            except (InvalidArgument, errors.InvalidArgument, errors.Conflict) as error:
                move.outcome = "failed"
                move.notes.append(error.message)
            yield move

    def _graph(self, definition: OldDefinition, move: Move) -> JsonObject:
        if sum(other.code == move.code for other in self.moves.values()) > 1:
            raise definition.row.error(f"another definition also has the Code {move.code!r}")
        graph = graph_of(definition, move.notes)
        move.nodes, move.edges = len(graph["nodes"]), len(graph["edges"])
        for data in map(data_of, graph["nodes"]):
            # Ids are given afresh here, so a child is named by its code.
            if child := self.old.get(guid(str(data.get("definitionId")))):
                data["definitionId"] = child.code
        return graph

    def _children_first(self, graphs: dict[str, JsonObject]) -> list[str]:
        ids = {self.moves[old_id].code: old_id for old_id in graphs}
        calls = {old_id: [ids[code] for code in _called(graph) if code in ids] for old_id, graph in graphs.items()}
        while True:
            try:
                return list(TopologicalSorter(calls).static_order())
            except CycleError as error:
                # Publishing will refuse these, whatever their order.
                calls[error.args[1][0]] = []

    def _move(self, definition: OldDefinition, graph: JsonObject, move: Move) -> None:
        row = definition.row
        wanted = _WANTED[member(row, "Status", _STATUSES)]
        version = str(row.integer("Version") or 1)
        specification = self._specification(definition, graph, move)
        request = _request(definition, specification)
        existing = self._existing(move.code)
        if existing and (standing := self._standing(existing, request, wanted, version, digest(specification))):
            move.outcome = standing
            return
        move.outcome = wanted
        if wanted == "published":
            move.problems, move.warnings = self._check(specification)
            move.outcome, move.version = ("unpublishable", None) if move.problems else (wanted, version)
        if self.dry_run and self.client and not existing:
            self._take_room(self.client)
        if self.dry_run or self.client is None:
            self._coming |= {move.code} if move.version else set()
            return
        design = existing or self.client.designs.create(request)
        if move.version:
            self.client.definitions.publish(design.id, specification, version=version, reason="Imported from tables")
        elif wanted == "disabled":
            self.client.designs.disable(design.id)

    def _take_room(self, client: Client) -> None:
        """Refuse in a dry run the definition that a real run would find no room for."""
        most = client.definitions.constraints().limits["definitions"]
        self._count = sum(1 for _ in client.definitions.list()) if self._count is None else self._count
        if self._count >= most:
            raise InvalidArgument(msg("definition.too_many", most=most))
        self._count += 1

    def _specification(self, definition: OldDefinition, graph: JsonObject, move: Move) -> JsonObject:
        for node in graph["nodes"]:
            if form := self._form(data_of(node).pop("formDefinitionId", None), str(node.get("id")), move):
                node["data"]["formDefinitionId"] = form
        form = self._form(definition.row.text("FormDefinitionId"), "The input", move)
        return normalise_specification(
            {
                "schema_version": 1,
                "input_type": {"kind": "OBJECT", **({"form": form} if form else {})},
                **({"settings": {"timezone": self.timezone}} if self.timezone else {}),
                "body": {"graph": graph},
            }
        )

    def _form(self, old_id: object, user: str, move: Move) -> str | None:
        """Forms are not in these tables. One that was created here beforehand, under its old id, is used."""
        if not old_id:
            return None
        with suppress(errors.NotFound):
            if self.client:
                return self.client.forms.get(guid(str(old_id))).name
        move.notes.append(f"{user}: its form is left out, as there is no form here named {guid(str(old_id))}")
        return None

    def _existing(self, code: str) -> models.Design | None:
        with suppress(errors.NotFound):
            return self.client.designs.get(code) if self.client else None
        return None

    def _standing(
        self, existing: models.Design, request: models.CreateDesignRequest, wanted: Outcome, version: str, content: str
    ) -> Outcome | None:
        """None where an earlier run created the definition and did not get to finish it."""
        with suppress(errors.NotFound):
            if self.client and self.client.definitions.version(existing.id, version).content_digest == content:
                return "unchanged"
        ours, theirs = ([each.definition_json, each.options] for each in (request, existing))
        if exact.canonical(ours) != exact.canonical(theirs):
            return "differs"
        unfinished = wanted != "draft" and existing.status is models.DesignStatus.DRAFT and not existing.version
        return None if unfinished else "unchanged"

    def _check(self, specification: JsonObject) -> tuple[list[Problem], list[Problem]]:
        """The problems and the warnings that publishing would meet."""
        if self.client is None:
            report = check_specification(specification)
            return list(report.problems), list(report.warnings)
        nodes = specification["body"]["graph"]["nodes"]
        awaiting = {node.get("id") for node in nodes if str(data_of(node).get("definitionId")) in self._coming}
        found = self.client.definitions.validate(specification)
        real = [each for each in found.problems if each.node_id not in awaiting or each.code != "UNKNOWN_SUBPROCESS"]
        return real, list(found.warnings)


def _called(graph: JsonObject) -> list[str]:
    return [str(data["definitionId"]) for data in map(data_of, graph["nodes"]) if "definitionId" in data]


def _request(definition: OldDefinition, specification: JsonObject) -> models.CreateDesignRequest:
    """Checked here, so that a dry run meets what a real one would."""
    stated = {
        "code": definition.code,
        "name": definition.row.required("Name"),
        "description": definition.row.text("Description") or UNSET,
        "definitionJson": specification["body"]["graph"],
        "options": {key: value for key, value in specification.items() if key != "body"},
    }
    try:
        return exact.convert({k: v for k, v in stated.items() if v is not UNSET}, models.CreateDesignRequest)
    except msgspec.ValidationError as error:
        raise definition.row.error(f"it does not fit a definition: {error}") from None
