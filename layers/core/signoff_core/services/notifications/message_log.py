"""Reading what a person was sent."""

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.notifications.repository import MESSAGES, StoredMessage
from signoff_core.wire.common import Page
from signoff_core.wire.notifications import MessageQuery, MessageView


def page(call: Call, query: MessageQuery) -> Page[MessageView]:
    user_id = query.user or call.caller.user_id
    if user_id is None or user_id != call.caller.user_id:
        call.caller.require(Permission.ADMIN)
    if user_id is None:
        raise InvalidArgument(msg("value.required", field="user"), field="user")
    return page_of_span(call.session, MESSAGES.span(user_id), query, _view)


def _view(message: StoredMessage) -> MessageView:
    subject, due = message.subject, message.next_attempt_at
    return MessageView(
        id=message.id,
        at=to_datetime(message.at),
        event_type=subject.event_type,
        instance_id=subject.instance_id,
        task_id=subject.task_id,
        channel=message.channel,
        state=message.state,
        attempts=[each.view() for each in message.attempts],
        next_attempt_at=None if due is None else to_datetime(due),
    )
