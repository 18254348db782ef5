"""Events of an instance as a whole."""

from typing import ClassVar

from msgspec.structs import replace

from signoff_core.engine.events.base import Event
from signoff_core.engine.state import NO_VISIT, Fill, Header, Instance, Status, Token
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import restored


class InstanceStarted(Event, frozen=True, kw_only=True, tag="instance.started"):
    announced = True
    header: Header
    deadline: int | None = None

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.deadline = self.deadline
        instance.state.last_token = 1
        instance.state.tokens = [Token(1, NO_VISIT)]


class Ending(Event, frozen=True, kw_only=True):
    announced = True
    status: ClassVar[Status]

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        state.status, state.ended_at, state.deadline, state.tokens = self.status, at, None, []


class InstanceApproved(Ending, frozen=True, kw_only=True, tag="instance.approved"):
    status = "approved"


class InstanceRejected(Ending, frozen=True, kw_only=True, tag="instance.rejected"):
    status = "rejected"


class InstanceCancelled(Ending, frozen=True, kw_only=True, tag="instance.cancelled"):
    status = "cancelled"
    cause: str
    """`withdrawn`, `cancelled`, or `parent`."""
    reason: str = ""

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.reason = self.reason or None
        Ending.apply(self, instance, at)


class InstanceFailed(Ending, frozen=True, kw_only=True, tag="instance.failed"):
    status = "failed"
    code: str
    message: str
    message_id: str | None = None
    message_params: JsonObject | None = None

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.reason = self.message
        instance.state.failure = restored(self.message_id, self.message_params)
        Ending.apply(self, instance, at)


class DataChanged(Event, frozen=True, kw_only=True, tag="data.changed"):
    values: JsonObject
    """The new value of each top-level field that changed."""
    removed: tuple[str, ...] = ()
    title: str | None = None
    filled: tuple[str, ...] = ()
    """The fields among `values` that counted as empty, and that this step has now filled."""

    def applied_to(self, data: JsonObject) -> JsonObject:
        return {field: value for field, value in data.items() if field not in self.removed} | self.values

    def apply(self, instance: Instance, at: int) -> None:
        instance.data = self.applied_to(instance.data)
        state = instance.state
        state.data_seq = state.seq
        state.fills = {field: fill for field, fill in state.fills.items() if not (fill.undone and field in self.values)}
        state.fills |= dict.fromkeys(self.filled, Fill(self.node_id or "", state.seq))
        if self.title is not None:
            instance.state.header = replace(instance.state.header, title=self.title)


class ApprovalsVoided(Event, frozen=True, kw_only=True, tag="approvals.voided"):
    announced = True
    previous: JsonObject
    """What each changed material field was before."""
    automatic: bool = False
    """The change was a worker's or a sub-process's output."""

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        state.restarted_by = (*state.restarted_by, self.node_id or "") if self.automatic else ()


class AssigneesChosen(Event, frozen=True, kw_only=True, tag="assignees.chosen"):
    rule: str
    users: tuple[str, ...]

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.choices.setdefault(self.rule, {})[self.node_id or ""] = self.users


class DecidersNoted(Event, frozen=True, kw_only=True, tag="separation.noted"):
    users: tuple[str, ...]

    def apply(self, instance: Instance, at: int) -> None:
        deciders, node = instance.state.deciders, self.node_id or ""
        deciders[node] = tuple(dict.fromkeys((*deciders.get(node, ()), *self.users)))


class InstanceCopied(Event, frozen=True, kw_only=True, tag="instance.copied"):
    announced = True
    user: str
    rule: str = ""
    comment: str = ""


class CommentAdded(Event, frozen=True, kw_only=True, tag="comment.added"):
    announced = True
    comment: str


class AttachmentAdded(Event, frozen=True, kw_only=True, tag="attachment.added"):
    announced = True
    attachment_id: str
    name: str
    size: int
    sha256: str
    field: str | None = None
    """The top-level field that it was put in. Whoever cannot see that field cannot see the file."""

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.attachments += 1


class AttachmentRemoved(Event, frozen=True, kw_only=True, tag="attachment.removed"):
    announced = True
    attachment_id: str
    name: str
    field: str | None = None

    def apply(self, instance: Instance, at: int) -> None:
        instance.state.attachments -= 1
