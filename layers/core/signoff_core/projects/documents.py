"""One YAML or JSON file, read with exact numbers and with the line of every value."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import msgspec
import yaml

from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json

SUFFIXES = (".yaml", ".yml", ".json")
MOST_BYTES = 4 * 1024**2
_MOST_VALUES = 500_000
# YAML 1.1 would read NO as false, 010 as 8 and 17:30 as 1050. Here a bare word means what it would in JSON.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?\Z")
_WORDS: dict[str, Json] = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS |= {"True": True, "False": False, "TRUE": True, "FALSE": False}


class Mistake(NamedTuple):
    file: str
    line: int
    message: str
    code: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" + (f" [{self.code}]" if self.code else "")


class Mistakes(InvalidArgument):
    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__(str(mistakes[0]))
        self.mistakes = mistakes


@dataclass(frozen=True)
class Document:
    file: str
    value: Json
    root: yaml.Node | None = None

    def mistake(self, place: Sequence[str | int], message: str, code: str = "") -> Mistake:
        """It is on the line of as much of the place as the file has."""
        node, line = self.root, 0
        for step in place:
            if isinstance(node, yaml.MappingNode) and (
                pair := next((p for p in node.value if p[0].value == step), None)
            ):
                node, line = pair[1], pair[0].start_mark.line
            elif isinstance(node, yaml.SequenceNode) and str(step).isdecimal() and int(step) < len(node.value):
                node = node.value[int(step)]
                line = node.start_mark.line
        return Mistake(self.file, line + 1, message, code)


def read(path: Path, name: str) -> Document:
    """`name` is what mistakes call the file."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    try:
        if len(content) > MOST_BYTES:
            raise InvalidArgument(f"The file passes the limit of {MOST_BYTES // 1024**2} MiB")
        if path.suffix.lower() == ".json":
            return _read_json(content, name)
        root = _composed(content)
        return Document(name, _Reading(name).value(root, 1) if root else {}, root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Mistakes([Mistake(name, line, f"This is not YAML: {error.problem}")]) from None
    except (yaml.YAMLError, UnicodeError, RecursionError):
        raise Mistakes([Mistake(name, 1, "This cannot be read. Save it as text in UTF-8")]) from None
    except json.JSONDecodeError as error:
        raise Mistakes([Mistake(name, error.lineno, f"This is not JSON: {error.msg}")]) from None
    except Mistakes:
        raise
    except InvalidArgument as error:
        raise Mistakes([Mistake(name, 1, error.message)]) from None


def _composed(content: bytes) -> yaml.Node | None:
    """Parse YAML into nodes. The depth is checked first, since deep nesting can overflow the C parser's stack."""
    depth = 0
    for event in yaml.parse(content, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.JSON_DEPTH:
            raise InvalidArgument("The file nests its values too deeply")
    root: yaml.Node | None = yaml.compose(content, yaml.CBaseLoader)
    return root


def _read_json(content: bytes, name: str) -> Document:
    text, root = content.decode("utf-8-sig"), None
    # The first call gives the line of a syntax error, and the last the lines of values.
    json.loads(text)
    value = exact.parse_strict(text)
    with suppress(yaml.YAMLError):
        root = _composed(text.replace("\t", " ").encode())
    return Document(name, value, root)


class _Reading:
    def __init__(self, name: str) -> None:
        self._name, self._count = name, 0

    def value(self, node: yaml.Node, depth: int) -> Json:
        # An alias can make a small file stand for an endless value.
        self._count += 1
        if self._count > _MOST_VALUES or depth > limits.JSON_DEPTH:
            raise self._mistake(node, "The file holds too many values, or nests them too deeply")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(part, depth + 1) for part in node.value]
        if isinstance(node, yaml.MappingNode):
            found: dict[str, Json] = {}
            for key, part in node.value:
                if not isinstance(key.value, str):
                    raise self._mistake(key, "A key must be text. Put a value that begins with { in quotes")
                if key.value in found:
                    raise self._mistake(key, f"The key {key.value!r} appears twice")
                found[key.value] = self.value(part, depth + 1)
            return found
        if isinstance(node, yaml.ScalarNode) and not node.style:
            return exact.parse_strict(node.value) if _NUMBER.match(node.value) else _WORDS.get(node.value, node.value)
        return node.value

    def _mistake(self, node: yaml.Node, message: str) -> Mistakes:
        return Mistakes([Mistake(self._name, node.start_mark.line + 1, message)])


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_FLOAT = "tag:yaml.org,2002:float"
_Dumper.add_implicit_resolver(_FLOAT, _NUMBER, list("-0123456789"))
_Dumper.add_representer(Decimal, lambda dumper, number: _plain_number(dumper, exact.dumps(number).decode()))


def _plain_number(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    return dumper.represent_scalar(_FLOAT if "." in text or "E" in text.upper() else "tag:yaml.org,2002:int", text)


def text_of(value: Json, suffix: str) -> str:
    if suffix.lower() == ".json":
        return msgspec.json.format(exact.dumps(value), indent=2).decode() + "\n"
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
