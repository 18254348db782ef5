"""The processes that come with Signoff. They are one project, written in English, with a Chinese word list."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

from signoff_core.model.errors import NotFound
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.projects import documents, loading, uses
from signoff_core.projects.documents import Document
from signoff_core.projects.model import Project

FOLDER = Path(__file__).with_name("shipped")
TEXT_KEYS = ("title", "description", "label", "message", "title_template")


@cache
def _chinese() -> JsonObject:
    words: JsonObject = documents.read(FOLDER / "zh.yaml", "zh.yaml").value
    return words


@cache
def everything(language: Literal["en", "zh"]) -> Project:
    return loading.load(FOLDER, _in_chinese) if language == "zh" else loading.load(FOLDER)


def template(name: str, language: Literal["en", "zh"]) -> Project:
    """Return the process with all that it uses."""
    known = everything(language)
    if name not in known.processes:
        raise NotFound(msg("template.unknown", name=name[:128], known=list(known.processes)))
    return uses.only(known, [name])


def _in_chinese(document: Document) -> Document:
    if document.file.startswith("people"):
        return document
    return replace(document, value=_chinese()["files"].get(document.file) or _translated(document.value))


def _translated(value: Json, key: str = "") -> Json:
    words = _chinese()["words"]
    if isinstance(value, list):
        return [_translated(part, key) for part in value]
    if not isinstance(value, dict):
        return words[value] if key in TEXT_KEYS and isinstance(value, str) else value
    found = {name: _translated(part, name) for name, part in value.items() if name != "enum"}
    # Conditions name the stored values, so those stay as they are.
    if "enum" in value:
        found["oneOf"] = [{"const": each, "title": words[each]} for each in value["enum"]]
    return found | {"name": words[value["name"]]} if key == "policies" else found
