"""What the readers of one process share."""

from collections import defaultdict
from dataclasses import dataclass, field

from signoff_core.conditions import Expr, tree
from signoff_core.convert import expressions
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.sketch import Sketch
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.model.exact import JsonObject


@dataclass
class Reading:
    sketch: Sketch
    envelope: Envelope
    definitions: Element
    elements: dict[str, Element] = field(default_factory=dict)
    """The process's events, activities and gateways, those of embedded sub-processes included."""
    boundaries: dict[str, list[Element]] = field(default_factory=lambda: defaultdict(list))
    """By the activity that they are attached to. Those that catch an error are in `catchers` instead."""
    catchers: dict[str, list[Element]] = field(default_factory=dict)
    containers: dict[str, str] = field(default_factory=dict)
    """The embedded sub-process that each element is drawn in."""
    lanes: dict[str, str] = field(default_factory=dict)
    """The name of each element's lane."""
    initiator: str | None = None
    """The variable that holds the starter's id."""
    start_fields: dict[str, None] = field(default_factory=dict)
    declared_forms: set[str] = field(default_factory=set)
    """The tasks whose form lists its fields in the file."""
    outside_forms: set[str] = field(default_factory=set)
    """The tasks whose form is kept elsewhere."""
    decisions: list[tree.Path] = field(default_factory=list)
    """The variables that only steps set."""
    reused: set[tree.Path] = field(default_factory=set)
    """The variables that first name a task's people, and are then overwritten with a verdict."""
    verdict_fields: dict[str, JsonObject] = field(default_factory=dict)
    """The fields that hold a verdict, each with the schema that the file gave it."""

    def translate(self, element: str, source: str) -> Expr:
        return expressions.translate(self.sketch, element, source, self.initiator)
