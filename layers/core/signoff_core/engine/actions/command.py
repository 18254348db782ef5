"""A task action as it is asked for, and as it is defined."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from signoff_core.engine.actions.closed import ClosedTask
from signoff_core.engine.events.tasks import Position
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task, TaskKind
from signoff_core.model.actions import Action
from signoff_core.model.errors import SignoffError
from signoff_core.model.exact import JsonObject


class Act(Struct, frozen=True):
    action: Action
    task: int
    actor: str
    comment: str = ""
    data: JsonObject = {}
    assignees: Mapping[str, Sequence[str]] = {}
    user: str = ""
    users: Sequence[str] = ()
    position: Position | None = None
    target: str = ""
    closed: ClosedTask | None = None
    """The task, if it has closed."""


ARGUMENTS = ("data", "assignees", "user", "users", "position", "target")
VOTERS: tuple[TaskKind, ...] = ("vote", "before", "after", "alongside")


class TaskAction(Struct, frozen=True):
    perform: Callable[[Run, Task, Act], None]
    kinds: tuple[TaskKind, ...] = VOTERS
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    """The optional arguments."""
    while_waiting: bool = False
    always: bool = False
    """It only undoes or completes another action, so a node's `actions` cannot take it away."""
    obstacle: Callable[[Run, Task], SignoffError | None] = lambda run, task: None
