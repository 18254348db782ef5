"""Writing a project's files. A file that already means the same is left alone, with its comments."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from signoff.projects.scenario_files import ScenarioFile
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.ports.runtime import Config
from signoff_core.projects import documents, loading
from signoff_core.projects.documents import SUFFIXES, Mistakes
from signoff_core.projects.model import MODELS, Part, People, Project, Settings
from signoff_core.services.definitions import constraints

_SCHEMAS: dict[str, type[Part]] = {"signoff": Settings, "people": People, "tests": ScenarioFile}
_SCHEMAS |= {str(kind): model for kind, model in MODELS.items()}


def write_project(folder: Path, project: Project) -> Iterator[Path]:
    """Yield each file that it writes."""
    parts: list[tuple[str, str, Part]] = [("", "signoff", project.settings)]
    parts += [(kind, name, part) for kind in MODELS for name, part in project.parts(kind).items()]
    for kind, name, part in parts:
        # A key may hold characters that a file's name cannot.
        stem = re.sub(r'^\.|[%<>:"|?*]', lambda found: quote(found[0], safe="").replace(".", "%2E"), name)
        candidates = [folder / kind / f"{stem}{suffix}" for suffix in SUFFIXES]
        path = next((each for each in candidates if each.exists()), candidates[0])
        if not _means(path, part):
            write(path, part.stated(), kind or name)
            yield path


def _means(path: Path, part: Part) -> bool:
    def meaning(each: Part) -> bytes:
        stated = each.stated()
        lists = {key: sorted(stated[key], key=exact.canonical) for key in ("grants", "queues") if key in stated}
        return exact.canonical(stated | lists)

    with suppress(Mistakes, FileNotFoundError):
        return meaning(loading.validated(documents.read(path, path.name), type(part))) == meaning(part)
    return False


def write(path: Path, value: Json, schema: str) -> None:
    write_text(path, documents.text_of(value, path.suffix), schema)


def write_text(path: Path, text: str, schema: str) -> None:
    up = "" if schema in ("signoff", "people") else "../"
    header = "" if path.suffix == ".json" else f"# yaml-language-server: $schema={up}schemas/{schema}.json\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + text, "utf-8", newline="\n")


def write_schemas(folder: Path) -> None:
    """For editors."""
    (folder / "schemas").mkdir(parents=True, exist_ok=True)
    for name, model in _SCHEMAS.items():
        schema = model.model_json_schema()
        if name == "processes":
            schema["properties"]["specification"] = _with_optional_edge_ids(
                constraints.describe(Config()).specification
            )
        (folder / "schemas" / f"{name}.json").write_text(documents.text_of(schema, ".json"), "utf-8", newline="\n")


def _with_optional_edge_ids(schema: Json) -> Json:
    if isinstance(schema, dict):
        return {key: _with_optional_edge_ids(part) for key, part in schema.items() if key != "$schema"}
    if isinstance(schema, list):
        return [_with_optional_edge_ids(part) for part in schema if not (part == "id" and "source" in schema)]
    return schema
