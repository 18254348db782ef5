"""A BPMN file's elements. Each remembers what was read of it, so that the rest can be reported."""

import math
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element as Xml
from xml.etree.ElementTree import ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from signoff_core.convert.sketch import Box, Point
from signoff_core.model.errors import InvalidArgument

BPMN = "http://www.omg.org/spec/BPMN/20100524/MODEL"
_VENDORS = (
    "http://flowable.org/bpmn",
    "http://activiti.org/bpmn",
    "http://camunda.org/schema/1.0/bpmn",
    "http://camunda.org/schema/zeebe/1.0",
)
_MOST_TAGS = 100_000
_FARTHEST = 10**7


class Element:
    def __init__(self, xml: Xml) -> None:
        self.xml = xml
        self.namespace, self.tag = _split(xml.tag)
        self.id = xml.get("id", "").strip()
        self._read: set[str] = set()

    def get(self, attribute: str) -> str:
        return self.xml.get(attribute, "").strip()

    @property
    def text(self) -> str:
        return "".join(self.xml.itertext()).strip()

    def children(self, *tags: str) -> list["Element"]:
        """The children in BPMN's own namespace; with no tags, all of them."""
        found = (Element(child) for child in self.xml)
        return [child for child in found if child.namespace == BPMN and (not tags or child.tag in tags)]

    def child(self, tag: str) -> "Element | None":
        return next(iter(self.children(tag)), None)

    def child_text(self, tag: str) -> str:
        return child.text if (child := self.child(tag)) else ""

    def descendants(self, tag: str) -> Iterator["Element"]:
        return map(Element, self.xml.iterfind(f".//{{*}}{tag}"))

    def extensions(self, tag: str) -> list["Element"]:
        """A vendor's children of `extensionElements`, whatever prefix the file gives the vendor."""
        self._read.add(tag)
        return [each for each in self._extensions if each.tag == tag and each.namespace in _VENDORS]

    def setting(self, name: str) -> str:
        """A vendor's attribute, or else the text of its extension element of that name."""
        stated = [self.get(f"{{{vendor}}}{name}") for vendor in _VENDORS]
        return next(filter(None, (*stated, *(each.text for each in self.extensions(name)))), "")

    def unread(self) -> list[str]:
        attributes = [name for space, name in map(_split, self.xml.attrib) if space and "XMLSchema" not in space]
        return [name for name in (*attributes, *(each.tag for each in self._extensions)) if name not in self._read]

    @property
    def triggers(self) -> list["Element"]:
        return [child for child in self.children() if child.tag.endswith(("EventDefinition", "EventDefinitionRef"))]

    @cached_property
    def _extensions(self) -> list["Element"]:
        return [Element(each) for holder in self.children("extensionElements") for each in holder.xml]


class _CountingBuilder(TreeBuilder):
    tags = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Xml:
        self.tags += 1
        if self.tags > _MOST_TAGS:
            raise InvalidArgument(f"The XML passes the limit of {_MOST_TAGS:,} elements")
        return super().start(tag, attributes)


def parse_definitions(source: str | bytes) -> Element:
    parser = DefusedXMLParser(target=_CountingBuilder(), forbid_dtd=True)
    try:
        parser.feed(source.lstrip("\ufeff \t\r\n") if isinstance(source, str) else source.lstrip())
        root = Element(parser.close())
    except DefusedXmlException:
        raise InvalidArgument("XML with a DOCTYPE or entities is refused; a BPMN file needs neither") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InvalidArgument(f"The file is neither a yudao model in UTF-8 JSON nor well-formed XML: {error}") from None
    if (root.namespace, root.tag) != (BPMN, "definitions"):
        raise InvalidArgument(f"The XML is not BPMN 2.0: its root is not definitions, in the namespace {BPMN}")
    return root


def boxes_of(definitions: Element) -> dict[str, Box]:
    boxes = {}
    for shape in definitions.descendants("BPMNShape"):
        bounds = shape.xml.find("{*}Bounds")
        if bounds is not None and (numbers := _numbers(bounds, Box._fields)):
            boxes[shape.get("bpmnElement")] = Box(*numbers)
    return boxes


def routes_of(definitions: Element) -> dict[str, list[Point]]:
    routes = {}
    for edge in definitions.descendants("BPMNEdge"):
        points = [_numbers(point, Point._fields) for point in edge.xml.iterfind("{*}waypoint")]
        routes[edge.get("bpmnElement")] = [Point(*point) for point in points if point]
    return routes


def _numbers(xml: Xml, names: tuple[str, ...]) -> list[int] | None:
    """Whole pixels, or None where the drawing is unusable."""
    try:
        numbers = [float(xml.get(name, "")) for name in names]
    except ValueError:
        return None
    return [round(n) for n in numbers] if all(math.isfinite(n) and abs(n) < _FARTHEST for n in numbers) else None


def _split(name: str) -> tuple[str, str]:
    namespace, _, local = name.removeprefix("{").rpartition("}")
    return namespace, local
