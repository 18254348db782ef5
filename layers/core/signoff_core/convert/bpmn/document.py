"""A BPMN file's elements. Each remembers what was read of it, so that the rest can be reported."""

import math
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element as Xml
from xml.etree.ElementTree import ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from signoff_core.convert.report import excerpt
from signoff_core.convert.sketch import Box, Point, Sketch
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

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
            raise InvalidArgument(msg("convert.too_many_tags", limit=_MOST_TAGS))
        return super().start(tag, attributes)


def parse_definitions(sketch: Sketch, source: str | bytes) -> Element:
    try:
        root = _parse_bytes(sketch, source) if isinstance(source, bytes) else _parse(_parser(), source)
    except DefusedXmlException:
        raise InvalidArgument(msg("convert.doctype")) from None
    except (ParseError, ValueError, LookupError) as error:
        raise InvalidArgument(msg("convert.not_a_model", detail=excerpt(error))) from None
    if (root.namespace, root.tag) != (BPMN, "definitions"):
        raise InvalidArgument(msg("convert.not_bpmn", namespace=BPMN))
    return root


def _parse_bytes(sketch: Sketch, source: bytes) -> Element:
    parser, declared = _parser(), []
    parser.parser.XmlDeclHandler = lambda _version, encoding, _standalone: declared.append(encoding)
    try:
        root = _parse(parser, source)
    except DefusedXmlException:
        raise
    except ValueError:
        # Expat reads UTF-8, UTF-16 and the one-byte encodings, and leaves those such as GBK to its caller.
        return _parse(_parser(), sketch.decoded(source, next(iter(declared), None)))
    except ParseError:
        # An editor may have saved the file in an encoding other than the one that it declares.
        return _parse(_parser(), sketch.decoded(source))
    stated = "utf-16" if b"\0" in source[:4] else (next(iter(declared), None) or "utf-8").lower()
    sketch.note_encoding(None if stated == "utf-8" else stated)
    return root


def _parser() -> DefusedXMLParser:
    return DefusedXMLParser(target=_CountingBuilder(), forbid_dtd=True)


def _parse(parser: DefusedXMLParser, source: str | bytes) -> Element:
    parser.feed(source.lstrip("\ufeff \t\r\n") if isinstance(source, str) else source.lstrip())
    return Element(parser.close())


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
