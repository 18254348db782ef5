"""People, departments and out-of-office rules."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field

from signoff_core.model import limits
from signoff_core.model.messages import Message, msg, stored
from signoff_core.model.people import Permission
from signoff_core.wire import patterns
from signoff_core.wire.common import Editable, Id, Line, PageQuery, Strict

Ids: TypeAlias = Annotated[list[Id], Meta(max_length=200)]
IdOrEmpty: TypeAlias = Annotated[str, Meta(max_length=limits.ID_CHARACTERS), patterns.ONE_LINE]
Moment: TypeAlias = Annotated[datetime, Meta(tz=True)]
RecordList: TypeAlias = Literal["users", "departments"]


def check_moments(*moments: datetime | UnsetType) -> None:
    """At the calendar's edges, a time can be read in its own zone but not written back in UTC."""
    first, last = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, 999_000, tzinfo=UTC)
    if any(moment is not UNSET and not first <= moment <= last for moment in moments):
        raise ValueError(msg("value.time_range"))


class UserChanges(Strict, kw_only=True):
    """A field that is left out keeps its value. Null, or an empty text, clears a text; an empty list clears a list."""

    name: Line | UnsetType = UNSET
    email: Line | UnsetType | None = UNSET
    department: IdOrEmpty | UnsetType | None = UNSET
    roles: Ids | UnsetType = UNSET
    posts: Ids | UnsetType = UNSET
    groups: Ids | UnsetType = UNSET
    permissions: Ids | UnsetType = UNSET
    active: bool | UnsetType = UNSET
    manager: IdOrEmpty | UnsetType | None = UNSET
    locale: IdOrEmpty | UnsetType | None = UNSET
    """A language tag, such as en-GB or zh-CN, for the messages that the person is sent."""
    timezone: IdOrEmpty | UnsetType | None = UNSET
    attributes: dict[Id, Any] | UnsetType = UNSET
    """Text, numbers and booleans by name. They replace all that the user had."""
    attribute_changes: dict[Id, Any] | UnsetType = UNSET
    """These are set and the others are kept. Null removes one."""


class UserRecord(UserChanges, kw_only=True):
    id: Id
    name: Line
    etag: Line | UnsetType = UNSET
    """Accepted so that an entry can be sent back as it was read. Only `If-Match` on a PATCH makes a condition."""


class DepartmentChanges(Strict, kw_only=True):
    """A field that is left out keeps its value. Null, or an empty text, clears a text; an empty list clears a list."""

    name: Line | UnsetType = UNSET
    parent: IdOrEmpty | UnsetType | None = UNSET
    leaders: Ids | UnsetType = UNSET


class DepartmentRecord(DepartmentChanges, kw_only=True):
    id: Id
    name: Line
    etag: Line | UnsetType = UNSET
    """Accepted so that an entry can be sent back as it was read. Only `If-Match` on a PATCH makes a condition."""


class DirectoryImportRequest(Strict, kw_only=True):
    users: list[UserRecord] = field(default_factory=list)
    departments: list[DepartmentRecord] = field(default_factory=list)
    dry_run: bool = False


class RecordProblem(Struct, frozen=True):
    """An entry of a refused import's `details.problems`."""

    code: str
    message: str
    records: RecordList
    index: int
    id: str
    values: list[str]
    """The values at fault."""
    message_id: str | None = None
    message_params: dict[str, Any] | None = None

    @classmethod
    def of(
        cls, code: str, message: Message, records: RecordList, index: int, record_id: str, values: list[str]
    ) -> "RecordProblem":
        return cls(code, str(message), records, index, record_id, values, **message.fields())

    @property
    def msg(self) -> Message:
        return stored(self.message_id, self.message_params, self.message)


class ImportCounts(Struct):
    created: int
    updated: int
    unchanged: int


class DirectoryImportResult(Struct):
    users: ImportCounts
    departments: ImportCounts
    unknown_departments: list[str]
    """The first 100 that the users name and the directory lacks. They have members, but no leader yet."""
    dry_run: bool
    deduplicated: bool


class DirectoryFile(Strict, kw_only=True):
    """`columns` gives a header its field, or "" to leave it unread. `lists` says what the file holds."""

    name: Line
    content: bytes
    encoding: Id | UnsetType = UNSET
    lists: RecordList | UnsetType = UNSET
    columns: dict[str, str] = field(default_factory=dict)


class FileRemark(Struct):
    message: str
    message_id: str
    message_params: dict[str, Any]


class DirectoryFilePlan(Struct):
    """What importing a file would do. With no `problems`, send each of `batches` to the import route, in order."""

    columns: dict[str, str]
    """The field that each header was read as, or "" if it was not read."""
    fields: list[str]
    notes: list[FileRemark]
    problems: list[FileRemark]
    """The first 100."""
    users: ImportCounts
    departments: ImportCounts
    unknown_departments: list[str]
    batches: list[DirectoryImportRequest]


class SearchQuery(PageQuery, kw_only=True):
    q: Annotated[str, Meta(max_length=limits.ID_CHARACTERS)] = ""


class UserQuery(SearchQuery, kw_only=True):
    active: bool | UnsetType = UNSET
    ids: Annotated[str, Meta(max_length=limits.PAGE_ITEMS * (limits.ID_CHARACTERS + 1))] = ""


class UserView(Editable):
    """`email`, `permissions` and `attributes` are null, except for oneself and for those who keep the directory."""

    id: str
    name: str
    email: str | None
    department: str | None
    roles: list[str]
    posts: list[str]
    groups: list[str]
    permissions: list[Permission] | None
    active: bool
    manager: str | None = None
    attributes: dict[str, Any] | None = None
    locale: str | None = None
    timezone: str | None = None


class DepartmentView(Editable):
    id: str
    name: str
    parent: str | None
    leaders: list[str]


class UserResult(Struct):
    user: UserView
    deduplicated: bool


class DepartmentResult(Struct):
    department: DepartmentView
    deduplicated: bool


class Mention(Struct):
    """A definition that names a user: in a rule of its latest version, or in a MANAGE grant."""

    title: str | None
    """Null if the caller may not see the definition."""
    steps: list[str]
    """The titles of the steps whose rules name the user, if the caller may read the definition."""
    manages: bool


class LabelView(Struct):
    """A role, post or group. It exists while it has an active member."""

    id: str


class Me(Struct):
    """`rights` are those that grants give the person on at least one definition."""

    user: UserView | None
    permissions: list[Permission]
    namespace_id: str
    credential_id: str | None
    queues: list[str] | None
    rights: list[Literal["design", "manage"]]


class DelegationRequest(Strict, kw_only=True):
    """It is the caller's own, starts now and covers every definition, unless it says otherwise."""

    deputy: Id
    ends_at: Moment
    starts_at: Moment | UnsetType = UNSET
    user: Id | UnsetType = UNSET
    definitions: Annotated[list[Id], Meta(max_length=limits.BATCH_ITEMS)] = field(default_factory=list)
    move_tasks: bool = False
    """Whether the tasks that the person holds when the rule starts go to the deputy too."""

    def __post_init__(self) -> None:
        check_moments(self.starts_at, self.ends_at)


class DelegationQuery(PageQuery, kw_only=True):
    user: Id | UnsetType = UNSET
    everyone: bool = False


class DelegationView(Struct):
    id: str
    user: str
    deputy: str
    starts_at: datetime
    ends_at: datetime
    definitions: list[str]


class DelegationResult(Struct):
    delegation: DelegationView
    deduplicated: bool
