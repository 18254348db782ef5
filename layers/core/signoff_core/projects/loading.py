"""Reading a project's folder. Every mistake is reported at once, with its file and line."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from pydantic import BaseModel, ValidationError

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.specification import read_specification
from signoff_core.projects import documents
from signoff_core.projects.documents import SUFFIXES, Document, Mistake, Mistakes
from signoff_core.projects.model import MODELS, People, Project, Settings

_FOLDERS = (*MODELS, "tests")
_BELONGS_IN_A_FOLDER = re.compile(rb'^\s{0,4}"?(specification|scenarios)"?:', re.MULTILINE)
M = TypeVar("M", bound=BaseModel)
_SAYINGS = {
    "extra_forbidden": "There is no such key",
    "missing": "This key is needed",
    "model_type": "This must be a mapping of keys",
}


def load(folder: Path, adapt: Callable[[Document], Document] = lambda document: document) -> Project:
    project, mistakes = Project(), list[Mistake]()

    def take(path: Path, place: tuple[str, str], model: type[M]) -> M | None:
        name = path.relative_to(folder).as_posix()
        try:
            if other := project.documents.get(place):
                raise Mistakes([Mistake(name, 1, f"{other.file} has the same name")])
            project.documents[place] = adapt(documents.read(path, name))
            return validated(project.documents[place], model)
        except Mistakes as found:
            mistakes.extend(found.mistakes)
            return None

    for path in files_in(folder):
        if path.stem == "signoff":
            project.settings = take(path, ("", "signoff"), Settings) or Settings()
        elif path.stem == "people":
            project.people = take(path, ("", "people"), People)
    if ("", "signoff") not in project.documents and not mistakes:
        raise InvalidArgument(
            f"{folder} is no project: it has no signoff.yaml. Make one with signoff init or signoff pull"
        )
    for kind, model in MODELS.items():
        for path in files_in(folder / kind):
            if part := take(path, (kind, unquote(path.stem)), model):
                project.parts(kind)[unquote(path.stem)] = part
    mistakes += [*_in_specifications(project), *_strays(folder)]
    if mistakes:
        raise Mistakes(mistakes)
    return project


def files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES and path.is_file()]


def _in_specifications(project: Project) -> Iterator[Mistake]:
    for name, file in project.processes.items():
        try:
            read_specification(file.specification)
        except InvalidArgument as error:
            what, _, where = error.message.partition(" - at ")
            place = ["specification", *re.findall(r"\w+", where), *re.findall(r"`(\w+)`", what)]
            yield project.documents["processes", name].mistake(place, error.message)


def _strays(folder: Path) -> Iterator[Mistake]:
    """Yield the files that seem meant to be read, and would not be."""
    for path in sorted(folder.glob("[!.]*")):
        meant = get_close_matches(path.name.lower(), _FOLDERS, n=1, cutoff=0.85) if path.is_dir() else ()
        for each in sorted(path.rglob("[!.]*")) if meant else [path]:
            if each.is_file() and (advice := _advice(each, folder / meant[0] if meant else None)):
                yield Mistake(each.relative_to(folder).as_posix(), 1, f"This would not be read. {advice}")


def _advice(path: Path, meant: Path | None) -> str | None:
    if path.suffix.lower() not in SUFFIXES:
        is_misnamed = path.suffix.lower() == ".txt" and Path(path.stem).suffix.lower() in SUFFIXES
        return f"Rename it {path.stem}" if is_misnamed else None
    if meant:
        return None if path.parent == meant else f"Move it into {meant.name}/"
    return "Move it into processes/ or tests/" if _BELONGS_IN_A_FOLDER.search(path.read_bytes()) else None


def validated(document: Document, model: type[M]) -> M:
    try:
        return model.model_validate(document.value)
    except ValidationError as error:
        mistakes = []
        for each in error.errors():
            said = _SAYINGS.get(each["type"], each["msg"].removeprefix("Value error, "))
            place = ".".join(map(str, each["loc"]))
            mistakes.append(document.mistake(each["loc"], f"{place}: {said}" if place else said))
        raise Mistakes(mistakes) from None
