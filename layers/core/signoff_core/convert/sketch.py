"""A workflow while it is being converted: steps and links that can still be rewired."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from signoff_core.conditions import Expr, tree
from signoff_core.convert.questions import Questions
from signoff_core.convert.report import MODEL, Report
from signoff_core.model import limits, text
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType

MOST_ELEMENTS = 2000
"""More cells than this cannot fit in a specification."""

START, END, APPROVAL, COPY = "wf-start", "wf-end", "wf-approval", "wf-cc"
CHOICE, PARALLEL, TIMER, SUBPROCESS, WORK = "wf-exclusive", "wf-parallel", "wf-timer", "wf-subprocess", "wf-task"
INCLUSIVE, PASSAGE = "inclusive", "passage"
"""Shapes that are rewritten before the sketch is finished. A passage is an element that does nothing."""


def field_name(*parts: str) -> str:
    """A name for a field that the conversion adds."""
    return re.sub(r"\W+", "_", "_".join(parts))


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)


@dataclass(eq=False)
class Step:
    id: str
    shape: str
    title: str | None = None
    data: JsonObject = field(default_factory=dict)
    box: Box | None = None
    outputs: list[str] = field(default_factory=list)
    """The fields that its worker or child sets."""
    verdicts: set[tree.Path] = field(default_factory=set)
    """The variables in which its person says which way the request goes."""
    plain: bool = False
    """Whether it is a user task that, unlike yudao's, has no rejection of its own."""
    decides: bool = False
    """Whether its approval stands in place of an earlier refusal."""
    fills_in: bool = False
    """Whether it is the requester's own work on the request, and no judgement of it."""
    original: str | None = None
    """The id of the file's element, if this is a copy of it. A question about one copy settles them all."""

    def writes(self, name: str) -> bool:
        return name in self.outputs or self.data.get("fieldPermissions", {}).get(name) in ("write", "required")

    def let_write(self, name: str, access: str = "write") -> None:
        self.data.setdefault("fieldPermissions", {})[name] = access


@dataclass(eq=False)
class Link:
    id: str
    source: str
    target: str = ""
    label: str | None = None
    condition: Expr | None = None
    default: bool = False
    kind: EdgeType = EdgeType.NORMAL
    verdict: bool | None = None
    """False if a request takes it because it was refused, and True if because it was approved."""
    route: list[Point] = field(default_factory=list)
    """From the source's border to the target's, when the file draws it."""

    def lead_to(self, target: str) -> None:
        self.target, self.route = target, []

    def lead_from(self, source: str) -> None:
        self.source, self.route = source, []


@dataclass
class Sketch:
    timezone: str | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    report: Report = field(default_factory=Report)
    name: str | None = None
    title: str | None = None
    description: str | None = None
    settings: JsonObject = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    declared: dict[str, JsonObject] = field(default_factory=dict)
    """The schema of each field that a form in the file declares."""
    required: list[str] = field(default_factory=list)
    titled_fields: list[str] = field(default_factory=list)
    """The fields that the title template shows."""
    lost_writes: list[tuple[str, str]] = field(default_factory=list)
    """Each element and field that it would have set, by means that are not carried over."""
    _ids: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.questions = Questions(self.report, self.answers)

    def decoded(self, source: str | bytes, encoding: str | None = None) -> str:
        if isinstance(source, str):
            return source.removeprefix("\ufeff")
        decoded = text.decode(source, encoding)
        self.note_encoding(decoded.encoding)
        return decoded.text

    def note_encoding(self, encoding: str | None) -> None:
        if encoding:
            self.report.changed(MODEL, msg("files.read_as", encoding=encoding))

    def claim(self, source_id: str) -> str:
        """Keep an id of the file from being given to anything else."""
        if source_id in self._ids:
            self.report.blocked(source_id, msg("convert.id_twice"))
        self._ids.add(source_id)
        if len(self._ids) > MOST_ELEMENTS:
            raise InvalidArgument(msg("convert.too_many_cells", limit=MOST_ELEMENTS))
        return source_id

    def new_id(self, wish: str) -> str:
        stem = chosen = wish[-(limits.ID_CHARACTERS - 8) :]
        if chosen in self._ids:
            chosen = next(name for n in range(2, 2 * MOST_ELEMENTS) if (name := f"{stem}_{n}") not in self._ids)
        return self.claim(chosen)

    def add(self, step: Step) -> Step:
        self.steps[step.id] = step
        self.report.name(step.id, step.title)
        return step

    def invent(self, wish: str, shape: str, title: str) -> Step:
        return self.add(Step(self.new_id(wish), shape, title))

    def link(self, source: str, target: str = "", *, link_id: str | None = None) -> Link:
        self.links.append(link := Link(link_id or self.new_id(f"{source}_out"), source, target))
        return link

    def copy(self, step_ids: list[str], suffix: str) -> dict[str, str]:
        """Copy the steps with the links that leave them, and give the id of each copy.

        A link between two of them is copied between the copies.
        """
        copies = {}
        for step in (self.steps[step_id] for step_id in step_ids):
            copied = self.add(replace(deepcopy(step), id=self.new_id(f"{step.id}_{suffix}"), box=None))
            copied.original = step.original or step.id
            copies[step.id] = copied.id
        for link in [link for link in self.links if link.source in copies]:
            target = copies.get(link.target) or self.way_in(link)
            link_id = self.new_id(f"{link.id}_{suffix}")
            self.links.append(replace(link, id=link_id, source=copies[link.source], target=target, route=[]))
        return copies

    def way_in(self, link: Link) -> str:
        """The step to which an alternative to this link must lead: a second link into a join would be waited for."""
        if self.steps[link.target].shape in (PARALLEL, INCLUSIVE):
            merge = self.invent(f"{link.id}_merge", PASSAGE, "Merge")
            self.link(merge.id, link.target)
            link.lead_to(merge.id)
        return link.target

    def leaving(self, step_id: str) -> list[Link]:
        return [link for link in self.links if link.source == step_id]

    def entering(self, step_id: str) -> list[Link]:
        return [link for link in self.links if link.target == step_id]

    def shaped(self, *shapes: str) -> list[Step]:
        return [step for step in self.steps.values() if step.shape in shapes]

    def remove(self, step_id: str) -> None:
        del self.steps[step_id]
        self.links = [link for link in self.links if step_id not in (link.source, link.target)]

    def protect(self, name: str) -> None:
        """Keep a person who starts a request from setting the field."""
        self.declared.setdefault(name, {})["readOnly"] = True
        self.declared[name].pop("default", None)
        self.required = [each for each in self.required if each != name]
