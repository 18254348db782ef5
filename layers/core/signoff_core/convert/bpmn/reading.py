"""What the readers of one process share."""

from collections import defaultdict
from dataclasses import dataclass, field

from signoff_core.conditions import Expr
from signoff_core.convert import expressions
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.sketch import Sketch
from signoff_core.convert.yudao.envelope import Envelope

INCLUSIVE, PASSAGE = "inclusive", "passage"
"""Shapes that are rewritten before the sketch is finished. A passage is an element that does nothing."""


@dataclass
class Reading:
    sketch: Sketch
    envelope: Envelope
    definitions: Element
    elements: dict[str, Element] = field(default_factory=dict)
    """The process's events, activities and gateways, those of embedded sub-processes included."""
    boundaries: dict[str, list[Element]] = field(default_factory=lambda: defaultdict(list))
    """By the activity that they are attached to."""
    initiator: str | None = None
    """The variable that holds the starter's id."""
    start_fields: set[str] = field(default_factory=set)
    plain_tasks: list[str] = field(default_factory=list)
    """User tasks that, unlike yudao's, have no rejection of their own."""

    def translate(self, element: str, source: str) -> Expr:
        return expressions.translate(self.sketch, element, source, self.initiator)
