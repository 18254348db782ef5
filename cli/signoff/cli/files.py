"""JSON or YAML that the user hands over, in a file or on the command line."""

import sys
from pathlib import Path

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject

_MOST_BYTES = 4 * 1024**2


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def read_json(path: Path) -> Json:
    """`-` is standard input."""
    if is_yaml(path):
        from signoff_core.projects import documents

        return documents.read(path, str(path)).value
    if str(path) == "-":
        name, content = "Standard input", sys.stdin.buffer.read(_MOST_BYTES + 1)
    else:
        with path.open("rb") as file:
            name, content = str(path), file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InvalidArgument(f"{name} passes the limit of {_MOST_BYTES // 1024**2} MiB")
    try:
        return parse_json(content.decode("utf-8-sig"), name)
    except UnicodeError:
        raise InvalidArgument(f"{name} is not UTF-8 text. Save it as JSON in UTF-8") from None


def parse_json(text: str, source: str) -> Json:
    try:
        return exact.parse_strict(text)
    except InvalidArgument as error:
        raise InvalidArgument(f"{source}: {error.message}") from None


def read_specification_file(path: Path) -> JsonObject:
    """A specification, that of a project's process, or a bare graph, which gets free-form data."""
    from signoff_core.model.specification import normalise_specification

    document = read_json(path)
    if isinstance(document, dict) and "specification" in document:
        from signoff_core.projects import drawing

        return drawing.completed(normalise_specification(document["specification"]))
    if isinstance(document, dict) and not {"nodes", "edges", "cells"}.isdisjoint(document):
        document = {"schema_version": 1, "input_type": {"kind": "OBJECT"}, "body": {"graph": document}}
    return normalise_specification(document)
