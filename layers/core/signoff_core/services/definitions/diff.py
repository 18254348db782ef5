"""What differs between two versions, or a version and a draft, with changed behaviour kept apart from moved boxes."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, TypeAlias

from signoff_core.checks import weakening
from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import digest, normalise_specification, read_specification
from signoff_core.model.tables import TableContent, TableRow
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Edge, Node
from signoff_core.process.nodes import Data
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, catalog, drafts, review, versions
from signoff_core.services.definitions.catalog import Published
from signoff_core.services.definitions.repository import Definition
from signoff_core.wire.definitions import DiffQuery, VersionChange, VersionDiff, Weakening
from signoff_core.wire.drafting import DraftDiffRequest
from signoff_core.wire.grants import Grant

_Target: TypeAlias = Literal["node", "edge", "setting", "form"]
_Path: TypeAlias = tuple[str, ...]
_TABLE_OUTLINE = ("inputs", "outputs", "hit_policy", "partial")


def between(call: Call, ref: str, query: DiffQuery) -> VersionDiff:
    definition_id = access.readable(call, ref, deleted_too=True).id
    old, new = (
        catalog.load(call.session, definition_id, versions.usable(call, definition_id, name).version)
        for name in (query.older, query.newer)
    )
    return _compare(old, new)


def to_draft(call: Call, ref: str, body: DraftDiffRequest) -> VersionDiff:
    """Compare a version with what publishing the specification now would freeze. Its graph may have problems."""
    definition = access.readable(call, ref)
    old = catalog.load(call.session, definition.id, versions.usable(call, definition.id, body.older).version)
    carried = drafts.working(call.session, definition).forms if definition.has_draft else {}
    return to_document(call, definition, old, normalise_specification(drafts.completed(body.specification)), carried)


def to_document(
    call: Call, definition: Definition, old: Published, document: JsonObject, carried: Mapping[str, JsonObject]
) -> VersionDiff:
    specification = read_specification(document)
    frozen = review.examine(call, document, definition, carried).frozen
    process, unread = compile_process(specification, frozen)
    misread = frozenset(problem.edge_id or problem.node_id for problem in unread)
    return _compare(old, Published("", definition.id, "draft", document, digest(document), frozen, process), misread)


def _compare(old: Published, new: Published, misread: frozenset[str | None] = frozenset()) -> VersionDiff:
    """`misread` has the cells of a draft that did not compile, where any change may be one of behaviour."""
    weakens = [Weakening(name, **why.record()) for name, why in weakening.weakened(old.process, new.process).items()]
    diff = VersionDiff(old.version, new.version, of_settings(_settings(old), _settings(new)), [], weakens)
    _compare_cells(diff, "node", old, new, misread)
    _compare_cells(diff, "edge", old, new, misread)
    diff.behaviour += _branch_order(old, new)
    for name in sorted(old.frozen.forms.keys() & new.frozen.forms.keys()):
        diff.behaviour += _changes("form", name, *(exact.to_json(side.frozen.forms[name]) for side in (old, new)))
    for node_id in sorted(old.frozen.children.keys() & new.frozen.children.keys()):
        calls = ({"calls": exact.to_json(side.frozen.children[node_id])} for side in (old, new))
        diff.behaviour += _changes("node", node_id, *calls)
    return diff


def _settings(published: Published) -> JsonObject:
    """With the defaults filled in, so that stating one is no change."""
    specification = published.process.specification
    rest: JsonObject = exact.to_json(specification)
    rest["body"].pop("graph", None)
    settings = {"separation": {}, **rest.get("settings", {})}
    return {**rest, "failure_policy": specification.failure_policy, "settings": settings}


def _compare_cells(
    diff: VersionDiff, target: Literal["node", "edge"], old: Published, new: Published, misread: frozenset[str | None]
) -> None:
    before, after = _drawn(old, target), _drawn(new, target)
    for cell_id in {**before, **after}:
        if cell_id not in before or cell_id not in after:
            diff.behaviour.append(_change(target, cell_id, (), before.get(cell_id), after.get(cell_id)))
            continue
        was, now = ((p.process.nodes if target == "node" else p.process.edges).get(cell_id) for p in (old, new))
        for path, *values in _differences(before[cell_id], after[cell_id], ()):
            unsure = cell_id in misread and path[0] in ("shape", "data", "source", "target")
            side = diff.behaviour if unsure or (was and now and _matters(path, was, now)) else diff.layout
            side.append(_change(target, cell_id, path, *values))


def _drawn(published: Published, target: str) -> dict[str, JsonObject]:
    drawn = published.document["body"].get("graph", {}).get(f"{target}s", [])
    return {str(cell.get("id")): {**cell, "data": cell.get("data") or {}} for cell in drawn}


def _matters(path: _Path, was: Node | Edge, now: Node | Edge) -> bool:
    """Judged on what was compiled, so a reworded condition or a stated default does not."""
    match path:
        case ("shape",):
            return type(was.data) is not type(now.data)
        case ("data", key, *_):
            return bool(_setting(was.data, key) != _setting(now.data, key))
        case ("source" | "target" as end,) | ("source" | "target" as end, "cell"):
            return bool(getattr(was, end, None) != getattr(now, end, None))
    return False


def _setting(data: Data, key: str) -> object:
    names = dict(zip(data.__struct_encode_fields__, data.__struct_fields__, strict=True))
    return getattr(data, names[key]) if key in names else None


def _branch_order(old: Published, new: Published) -> Iterator[VersionChange]:
    """Edges with no `order` go by their place in the drawing, so moving one in the list can change the route."""
    for node_id, was in old.process.nodes.items():
        now = new.process.nodes.get(node_id)
        if now and (now.data.chooses or now.data.forks):
            shared = {edge.id for edge in was.outgoing} & {edge.id for edge in now.outgoing}
            before, after = ([edge.id for edge in node.outgoing if edge.id in shared] for node in (was, now))
            if before != after:
                yield _change("node", node_id, ("outgoing",), before, after)


def of_settings(before: Json, after: Json) -> list[VersionChange]:
    return _changes("setting", None, before, after)


def of_lists(field: str, before: Sequence[str], after: Sequence[str]) -> list[VersionChange]:
    """Return the entries that go and come, as a diff of text would."""
    found = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            pairs = zip_longest(before[start:end], after[new_start:new_end])
            found += [_change("setting", None, (field,), *pair) for pair in pairs]
    return found


def of_grants(before: Sequence[Grant], after: Sequence[Grant]) -> list[VersionChange]:
    old, new = (
        {f"{each.right} {each.subject}" + " (deny)" * (each.effect == "deny") for each in side}
        for side in (before, after)
    )
    return of_lists("grants", sorted(old - new), []) + of_lists("grants", [], sorted(new - old))


def of_tables(before: TableContent | None, after: TableContent) -> list[VersionChange]:
    def rows(table: TableContent | None) -> list[str]:
        return [_row_text(table, row) for row in table.rows] if table else []

    def outline(table: TableContent | None) -> JsonObject:
        return {name: exact.to_json(getattr(table, name)) for name in _TABLE_OUTLINE} if table else {}

    return of_settings(outline(before), outline(after)) + of_lists("rows", rows(before), rows(after))


def _row_text(table: TableContent, row: TableRow) -> str:
    tests = (f"{column.field} {cell}" for column, cell in zip(table.inputs, row.when, strict=False))
    results = (
        f"{column.name} {exact.dumps(cell).decode()}" for column, cell in zip(table.outputs, row.then, strict=False)
    )
    return f"{', '.join(tests)} → {', '.join(results)}"


def _changes(target: _Target, name: str | None, before: Json, after: Json) -> list[VersionChange]:
    return [_change(target, name, *difference) for difference in _differences(before, after, ())]


def _differences(before: Json, after: Json, path: _Path) -> Iterator[tuple[_Path, Json, Json]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _differences(before.get(key), after.get(key), (*path, key))
    elif exact.canonical(before) != exact.canonical(after):
        yield path, before, after


def _change(target: _Target, name: str | None, path: _Path, before: Json, after: Json) -> VersionChange:
    kind: Literal["added", "removed", "changed"] = (
        "added" if before is None else "removed" if after is None else "changed"
    )
    return VersionChange(kind, target, name, ".".join(path) or None, before, after)
