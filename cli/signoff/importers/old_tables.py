"""Exports of the definition, node and edge tables, sorted into the rows of each definition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from signoff.importers.sheets import Columns, Row, fold, read_sheet
from signoff_core.model.errors import InvalidArgument

_DELETED = {"IsDeleted": ("Deleted",)}
_OWNER = {"DefinitionId": ("WorkflowDefinitionId", "WorkflowId")}
TABLES: dict[str, tuple[Columns, tuple[str, ...]]] = {
    "definitions": (
        dict.fromkeys(
            ("Id", "Code", "Name", "Description", "Status", "Version", "DefinitionJson", "FormDefinitionId"), ()
        )
        | _DELETED,
        ("Id", "Name", "Status"),
    ),
    "nodes": (
        {"NodeType": ("Type",), "PositionX": ("X",), "PositionY": ("Y",), **_OWNER, **_DELETED}
        | dict.fromkeys(("Id", "Name", "Config", "FormDefinitionId"), ()),
        ("Id", "DefinitionId", "NodeType"),
    ),
    "edges": (
        {"EdgeType": ("Type",), "Order": ("SortOrder",), **_OWNER, **_DELETED}
        | dict.fromkeys(("Id", "SourceNodeId", "TargetNodeId", "Condition", "Label"), ()),
        ("Id", "SourceNodeId", "TargetNodeId"),
    ),
}
_BOOKKEEPING = ("createdat", "createdby", "updatedat", "updatedby", "operatorip")


@dataclass
class OldDefinition:
    row: Row
    nodes: list[Row] = field(default_factory=list)
    edges: list[Row] = field(default_factory=list)

    @property
    def code(self) -> str:
        return self.row.text("Code") or self.row.required("Id")


@dataclass
class OldTables:
    definitions: dict[str, OldDefinition] = field(default_factory=dict)
    """By `guid` of their id."""
    notes: list[str] = field(default_factory=list)


def guid(text: str) -> str:
    """Tools disagree about a GUID's letter case and braces."""
    return text.strip("{}").lower()


def read_tables(paths: Sequence[Path], encoding: str = "utf-8") -> OldTables:
    tables, rows = OldTables(), {}
    for table, path in _locate(paths).items():
        sheet = read_sheet(path, *TABLES[table], table=table, encoding=encoding)
        if sheet.faults:
            # Such a row cannot say which definition it belongs to, and none may come in without one of its steps.
            raise InvalidArgument(sheet.faults[0])
        rows[table] = sheet.rows
        if unread := [column for column in sheet.unread if fold(column) not in _BOOKKEEPING]:
            tables.notes.append(f"{path.name}: these columns are not read: {', '.join(unread)}")
    owners: dict[str, OldDefinition] = {}
    for row in rows["definitions"]:
        definition = OldDefinition(row)
        if owners.setdefault(guid(row.required("Id")), definition) is not definition:
            raise row.error("an earlier row has the same Id")
    node_owners = {guid(row.required("Id")): guid(row.required("DefinitionId")) for row in rows["nodes"]}
    for table in ("nodes", "edges"):
        for row in rows[table]:
            owner = guid(row.text("DefinitionId") or node_owners.get(guid(row.required("SourceNodeId")), ""))
            if row.flag("IsDeleted"):
                continue
            if owner in owners:
                getattr(owners[owner], table).append(row)
            else:
                tables.notes.append(f"{row.where} belongs to no exported definition, and is left out")
    for old_id, definition in owners.items():
        if definition.row.flag("IsDeleted"):
            tables.notes.append(f"{definition.row.where}: {definition.code} was deleted, and is left out")
        else:
            tables.definitions[old_id] = definition
    return tables


def _locate(paths: Sequence[Path]) -> dict[str, Path]:
    """By their names; failing that, three files are taken in order, and one holds all three tables."""
    if len(paths) == 1 and not paths[0].is_dir():
        return dict.fromkeys(TABLES, paths[0])
    files = sorted(paths[0].iterdir()) if len(paths) == 1 else paths
    readable = [path for path in files if path.suffix.lower() in (".csv", ".tsv", ".txt", ".json", ".jsonl")]
    named = {table: [path for path in readable if _table_of(path) == table] for table in TABLES}
    if all(len(found) == 1 for found in named.values()):
        return {table: found[0] for table, found in named.items()}
    if len(paths) == len(TABLES):
        return dict(zip(TABLES, paths, strict=True))
    raise InvalidArgument(
        "Give three files (definitions, nodes, edges), or a folder with exactly one file named for each of them"
    )


def _table_of(path: Path) -> str | None:
    return next((table for table in reversed(TABLES) if table.removesuffix("s") in fold(path.stem)), None)
