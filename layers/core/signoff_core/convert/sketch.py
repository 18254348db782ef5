"""A workflow while it is being converted: steps and links that can still be rewired."""

from dataclasses import dataclass, field
from typing import NamedTuple

from signoff_core.conditions import Expr, fields
from signoff_core.convert.report import Report
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.process.nodes import EdgeType

MOST_ELEMENTS = 2000
"""More cells than this cannot fit in a specification."""

START, END, APPROVAL, COPY = "wf-start", "wf-end", "wf-approval", "wf-cc"
CHOICE, PARALLEL, TIMER, SUBPROCESS, WORK = "wf-exclusive", "wf-parallel", "wf-timer", "wf-subprocess", "wf-task"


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


@dataclass(eq=False)
class Link:
    id: str
    source: str
    target: str = ""
    label: str | None = None
    condition: Expr | None = None
    default: bool = False
    kind: EdgeType = EdgeType.NORMAL
    route: list[Point] = field(default_factory=list)
    """From the source's border to the target's, when the file draws it."""

    def lead_to(self, target: str) -> None:
        self.target, self.route = target, []

    def lead_from(self, source: str) -> None:
        self.source, self.route = source, []


@dataclass
class Sketch:
    timezone: str | None = None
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
    read: dict[str, None] = field(default_factory=dict)
    """The fields on which the route or the approvers depend."""
    lost_writes: list[tuple[str, str]] = field(default_factory=list)
    """Each element and field that it would have set, by means that are not carried over."""
    _ids: set[str] = field(default_factory=set)

    def claim(self, source_id: str) -> str:
        """Keep an id of the file from being given to anything else."""
        if source_id in self._ids:
            self.report.blocked(source_id, "This id is used twice")
        self._ids.add(source_id)
        if len(self._ids) > MOST_ELEMENTS:
            raise InvalidArgument(f"The model passes the limit of {MOST_ELEMENTS:,} nodes and edges")
        return source_id

    def new_id(self, wish: str) -> str:
        stem = chosen = wish[-(limits.ID_CHARACTERS - 8) :]
        if chosen in self._ids:
            chosen = next(name for n in range(2, 2 * MOST_ELEMENTS) if (name := f"{stem}_{n}") not in self._ids)
        return self.claim(chosen)

    def add(self, step: Step) -> Step:
        self.steps[step.id] = step
        return step

    def invent(self, wish: str, shape: str, title: str) -> Step:
        return self.add(Step(self.new_id(wish), shape, title))

    def link(self, source: str, target: str = "", *, link_id: str | None = None) -> Link:
        self.links.append(link := Link(link_id or self.new_id(f"{source}_out"), source, target))
        return link

    def leaving(self, step_id: str) -> list[Link]:
        return [link for link in self.links if link.source == step_id]

    def entering(self, step_id: str) -> list[Link]:
        return [link for link in self.links if link.target == step_id]

    def shaped(self, *shapes: str) -> list[Step]:
        return [step for step in self.steps.values() if step.shape in shapes]

    def remove(self, step_id: str) -> None:
        del self.steps[step_id]
        self.links = [link for link in self.links if step_id not in (link.source, link.target)]

    def reads(self, expr: Expr) -> Expr:
        self.read |= dict.fromkeys(sorted(path[0] for path in fields(expr)))
        return expr
