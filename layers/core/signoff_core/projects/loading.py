"""Reading a project's folder. Every mistake is reported at once, with its file and line."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from pydantic import BaseModel, ValidationError

from signoff_core.model.errors import InvalidArgument
from signoff_core.projects import documents
from signoff_core.projects.documents import SUFFIXES, Document, Mistake, Mistakes
from signoff_core.projects.model import MODELS, People, Project, Settings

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
        mistakes += _strays(folder, kind)
    if mistakes:
        raise Mistakes(mistakes)
    return project


def files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES and path.is_file()]


def _strays(folder: Path, kind: str) -> Iterator[Mistake]:
    for path in sorted((folder / kind).glob("[!.]*/**/*")):
        if path.suffix.lower() in SUFFIXES:
            yield Mistake(path.relative_to(folder).as_posix(), 1, f"This would not be read. Move it up into {kind}/")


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
