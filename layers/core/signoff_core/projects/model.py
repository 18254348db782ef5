"""What a project's files hold. The service checks the rest when they are applied."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from signoff_core.model.calendars import Weekday
from signoff_core.model.exact import JsonObject
from signoff_core.model.tables import HitPolicy, InputType, OutputType
from signoff_core.projects import drawing
from signoff_core.projects.documents import Document

Kind: TypeAlias = Literal["forms", "calendars", "tables", "totals", "processes"]
# An id such as 1042, or a cell such as 5000, is written without quotes.
Text: TypeAlias = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) in (int, Decimal) else value)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    def stated(self) -> JsonObject:
        """Without what is left at its default, so that equal parts give equal text."""
        return self.model_dump(by_alias=True, exclude_defaults=True)


class Reviewable(Part):
    review: str | None = Field(default=None, description="The process that must approve every change.")

    def content(self) -> JsonObject:
        return {key: value for key, value in self.stated().items() if key != "review"}


class Category(Part):
    title: Text
    order: int = 0


class Settings(Part):
    """signoff.yaml"""

    queues: list[str] = []
    categories: dict[str, Category] = {}
    collections: dict[str, str] = Field(default={}, description="The name of each collection's form.")


class Grant(Part):
    right: Literal["START", "DESIGN", "MANAGE", "CALL"]
    subject: str
    effect: Literal["allow", "deny"] = "allow"


class ProcessFile(Reviewable):
    title: Text
    description: Text = ""
    category: str | None = None
    grants: list[Grant] = Field(description="If none is of MANAGE, those of the installation are kept.")
    specification: Annotated[dict[str, Any], AfterValidator(drawing.completed)]


class FormFile(Part):
    title: Text
    description: Text = ""
    form_schema: dict[str, Any] = Field(alias="schema")


class TableInput(Part):
    field: str
    type: InputType


class TableOutput(Part):
    name: str
    type: OutputType


class TableRow(Part):
    when: list[Text]
    then: list[Any]


def _unless_past(text: str | None) -> str | None:
    """Rows whose time has come are simply the table's rows."""
    if text is None:
        return None
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError("Give a time with its zone, such as 2028-01-01T00:00:00Z")
    return moment.astimezone(UTC).isoformat() if moment > datetime.now(UTC) else None


class TableFile(Reviewable):
    effective_from: Annotated[str | None, AfterValidator(_unless_past)] = Field(
        default=None, description="When these rows take the place of the present ones, such as 2028-01-01T00:00:00Z."
    )
    hit_policy: HitPolicy = "unique"
    partial: bool = False
    inputs: list[TableInput]
    outputs: list[TableOutput]
    rows: list[TableRow]


class TotalFile(Reviewable):
    by: list[str] = []
    period: Literal["month", "quarter", "year"] | int
    timezone: str | None = None


class CalendarFile(Reviewable):
    timezone: str
    country: str | None = None
    subdivision: Text | None = None
    hours: dict[Weekday, list[str]]
    holidays: list[str] = []
    workdays: list[str] = []


class People(Part):
    """The made-up people of the scenarios, as the directory's import takes them. They are never applied."""

    users: list[dict[str, Any]] = []
    departments: list[dict[str, Any]] = []


MODELS: dict[Kind, type[Part]] = {
    "forms": FormFile,
    "calendars": CalendarFile,
    "tables": TableFile,
    "totals": TotalFile,
    "processes": ProcessFile,
}
"""By folder."""


@dataclass
class Project:
    settings: Settings = field(default_factory=Settings)
    people: People | None = None
    forms: dict[str, FormFile] = field(default_factory=dict)
    calendars: dict[str, CalendarFile] = field(default_factory=dict)
    tables: dict[str, TableFile] = field(default_factory=dict)
    totals: dict[str, TotalFile] = field(default_factory=dict)
    processes: dict[str, ProcessFile] = field(default_factory=dict)
    documents: dict[tuple[str, str], Document] = field(default_factory=dict)
    """By folder and name. The files at the top have "" for a folder."""

    def parts(self, kind: Kind) -> dict[str, Any]:
        parts: dict[str, Any] = getattr(self, kind)
        return parts
