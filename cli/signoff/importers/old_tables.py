"""Exports of the definition, node and edge tables, sorted into the rows of each definition."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from signoff.importers.files import load
from signoff_core.model.errors import InvalidArgument
from signoff_core.sheets.rows import Row
from signoff_core.sheets.sources import Source
from signoff_core.sheets.tables import Columns, fold, read_sheet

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
_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx")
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


def read_tables(paths: Sequence[Path], encoding: str | None = None) -> OldTables:
    tables = OldTables()
    rows = {table: _rows(table, source, tables.notes) for table, source in _locate(paths, encoding).items()}
    if not rows["definitions"]:
        raise InvalidArgument("There is nothing to import: the definitions table has no rows")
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


def _rows(table: str, source: Source, notes: list[str]) -> list[Row]:
    sheet = read_sheet(source, *TABLES[table], table=table)
    notes += [note for note in map(str, (*source.notes, *sheet.notes)) if note not in notes]
    if sheet.faults:
        # Such a row cannot say which definition it belongs to, and none may come in without one of its steps.
        raise InvalidArgument(sheet.faults[0])
    if unread := [column for column in sheet.unread if fold(column) not in _BOOKKEEPING]:
        notes.append(f"{source.name}: these columns are not read: {', '.join(unread)}")
    return sheet.rows


def _locate(paths: Sequence[Path], encoding: str | None) -> dict[str, Source]:
    """By their names; failing that, three files are taken in order, and one JSON file or workbook holds them all."""
    folder = len(paths) == 1 and paths[0].is_dir()
    if len(paths) == 1 and not folder:
        sources = load(paths[0], encoding)
        sheets = {table: source for source in sources if (table := _table_of(source.sheet or ""))}
        if sources[0].is_json or len(sheets) == len(sources) == len(TABLES):
            return sheets or dict.fromkeys(TABLES, sources[0])
    files = sorted(paths[0].iterdir()) if folder else paths
    named = [_named_for(table, files) for table in TABLES]
    chosen = [found[0] for found in named] if all(len(found) == 1 for found in named) else paths
    if len(chosen) != len(TABLES):
        raise InvalidArgument(
            "Give three files (definitions, nodes, edges), a folder with exactly one file named for each of them, "
            "or one JSON file or workbook that holds all three"
        )
    return {table: load(path, encoding)[0] for table, path in zip(TABLES, chosen, strict=True)}


def _named_for(table: str, files: Sequence[Path]) -> list[Path]:
    """An export of the whole database has other definitions too, so the table's own name wins."""
    found = [path for path in files if path.suffix.lower() in _SUFFIXES and _table_of(path.stem) == table]
    return [path for path in found if re.search(rf"workflow_?{table}(?![a-z])", path.stem.lower())] or found


def _table_of(name: str) -> str | None:
    return next((table for table in reversed(TABLES) if table.removesuffix("s") in fold(name)), None)
