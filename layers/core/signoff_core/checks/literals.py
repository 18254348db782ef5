"""The people, departments, roles and choices that conditions and expressions spell out."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from signoff_core.checks import formulas
from signoff_core.conditions import to_text, tree
from signoff_core.conditions.scope import ITEM
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.tree import Expr
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process

Kind: TypeAlias = Literal["user", "department", "role"]

_FORMATS: dict[str | None, Kind] = {"user": "user", "department": "department"}
_PERSON_FACTS: dict[str, Kind] = {"id": "user", "department": "department", "roles": "role"}


class DirectoryId(NamedTuple):
    kind: Kind
    id: str
    node_id: str | None
    edge_id: str | None


class _Match(NamedTuple):
    """A test that holds only if the subject, or an item of it, is exactly the text."""

    subject: tree.Field | tree.Fact
    text: str
    of_item: bool = False

    def path(self, field: tree.Field) -> tree.Path:
        return (*field.path, ITEM) if self.of_item else field.path


def directory_ids(process: Process) -> list[DirectoryId]:
    """Return the ids that are compared with a person, department or role, or that an `expr:` rule gives."""
    shape, found = formulas.data_shape(process), []
    for use in _own_uses(process):
        for match in _matches(use.formula.tree):
            if kind := _kind(match, shape):
                found.append(DirectoryId(kind, match.text, use.node_id, use.edge_id))
        if use.wanted == formulas.IDS:
            found += [DirectoryId("user", text, use.node_id, use.edge_id) for text in _results(use.formula.tree)]
    return list(dict.fromkeys(found))


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    """Warn of a comparison with text that is none of the field's choices."""
    shape, warnings = formulas.data_shape(process), []
    for use in _own_uses(process):
        for match in dict.fromkeys(_matches(use.formula.tree)):
            if isinstance(match.subject, tree.Field):
                domain = shape.domain(match.path(match.subject))
                if domain.only and "string" in domain.types and not domain.admits(match.text):
                    message = msg("drafting.unknown_choice", field=to_text(match.subject), value=match.text)
                    warnings.append(Problem.of("UNKNOWN_CHOICE", message, use.node_id, use.edge_id))
    return [], warnings


def _own_uses(process: Process) -> Iterator[formulas.Use]:
    return (use for use in formulas.uses(process) if not use.reads_child)


def _kind(match: _Match, shape: DataShape) -> Kind | None:
    if isinstance(match.subject, tree.Field):
        return _FORMATS.get(shape.domain(match.path(match.subject)).format)
    # `contains` on a person's id or department looks for a part of the text.
    return _PERSON_FACTS.get(match.subject.name) if match.of_item == (match.subject.name == "roles") else None


def _matches(expr: Expr) -> Iterator[_Match]:
    for part in tree.walk(expr):
        if not isinstance(part, tree.Compare):
            continue
        if part.op in ("==", "!="):
            yield from (*_paired(part.left, part.right), *_paired(part.right, part.left))
        elif part.op in ("in", "contains"):
            member, whole = part.member_and_whole
            yield from _paired(whole, member, of_item=True)
            for item in whole.parts if isinstance(whole, tree.Items) else ():
                yield from _paired(member, item)


def _paired(subject: Expr, value: Expr, *, of_item: bool = False) -> Iterator[_Match]:
    match subject, value:
        case (tree.Field() | tree.Fact()) as known, tree.Const(str(text)) if text:
            yield _Match(known, text, of_item)


def _results(expr: Expr) -> Iterator[str]:
    match expr:
        case tree.Const(str(text)) if text:
            yield text
        case tree.Conditional(_, then, otherwise):
            yield from (*_results(then), *_results(otherwise))
        case tree.Items(parts):
            yield from (text for part in parts for text in _results(part))
