"""The test message with which an administrator checks a connection."""

from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.notifications import notifying
from signoff_core.services.notifications.chat import connections
from signoff_core.wire.common import Empty
from signoff_core.wire.notifications import ChatService, ChatTest


@command("chat.test", "{service}")
def send(call: Call, service: ChatService, request: ChatTest) -> Empty:
    """It goes through the queue like any other message, and its fate is in the person's log."""
    session = call.session
    if service not in connections.connected(session):
        raise NotFound(msg("common.no_such", kind="chat", name=service))
    user = DirectoryReader(session).require_active(request.user or call.caller.person().id)
    if not user.email:
        raise InvalidArgument(msg("chat.no_email", user=user.id), field="user")
    test = notifying.Notify(call.request_id, "test", "", None, user.id, channel=service, at=session.now)
    notifying.dispatch(session, test)
    return Empty()
