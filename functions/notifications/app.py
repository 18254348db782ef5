"""How people are told, the log of their messages, and chat services with their callbacks."""

from typing import Literal

from signoff_core.http import Api
from signoff_core.http.replies import File
from signoff_core.model import exact
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call, PublicCall
from signoff_core.services.notifications import channels, message_log
from signoff_core.services.notifications.chat import clicks, connections, slack, testing
from signoff_core.wire import notifications as wire
from signoff_core.wire.common import Empty, Page

ADMIN = Permission.ADMIN

handler = api = Api()


@api.get("/v1/notifications", shared=True)
def list_messages(call: Call, query: wire.MessageQuery) -> Page[wire.MessageView]:
    """What a person was sent in the last 30 days, newest first. Those of other people need `admin`."""
    return message_log.page(call, query)


@api.get("/v1/notifications/preferences", shared=True)
def get_preferences(call: Call) -> wire.PreferencesView:
    """How the caller is told."""
    return channels.read_preferences(call)


@api.put("/v1/notifications/preferences", shared=True, conditional=True)
def save_preferences(call: Call, body: wire.Preferences) -> wire.PreferencesView:
    """Choose the caller's channels, and whether they get a daily digest."""
    return channels.save_preferences(call, body).result


@api.get("/v1/chat", needs=ADMIN)
def list_chats(call: Call) -> wire.ChatList:
    """Each chat service, connected or not. No reply shows a secret."""
    return connections.listed(call.session)


@api.get("/v1/chat/slack/manifest", needs=ADMIN)
def get_slack_manifest(call: Call, query: wire.ManifestQuery) -> wire.SlackManifest:
    """The manifest from which Slack creates the app."""
    return wire.SlackManifest(
        slack.manifest(query.api_url.rstrip("/") + connections.callback_path(call.session, "slack"))
    )


@api.get("/v1/chat/{service}", needs=ADMIN)
def get_chat(call: Call, service: wire.ChatService) -> wire.ChatView:
    """One chat service."""
    return connections.get(call.session, service)


@api.put("/v1/chat/{service}", needs=ADMIN, conditional=True)
def connect_chat(call: Call, service: wire.ChatService, body: wire.ChatSettings) -> wire.ChatView:
    """Connect a workspace, in place of any other of that service. Slack and Feishu also need `users:act-as`."""
    return connections.connect(call, service, body)


@api.delete("/v1/chat/{service}", needs=ADMIN)
def disconnect_chat(call: Call, service: wire.ChatService) -> Empty:
    """Forget the workspace. Its cards stop working."""
    return connections.disconnect(call, service)


@api.post("/v1/chat/{service}/test", status=202, needs=ADMIN)
def test_chat(call: Call, service: wire.ChatService, body: wire.ChatTest) -> Empty:
    """Send a test message. The person's log shows what became of it."""
    return testing.send(call, service, body).result


@api.post(
    "/v1/chat/{service}/callbacks/{namespace_id}",
    authenticator=None,
    changes=False,
    consumes={"application/json": {}, "application/x-www-form-urlencoded": {}},
    produces=("application/json",),
)
def take_chat_callback(public: PublicCall, service: Literal["slack", "feishu"], namespace_id: str, body: bytes) -> File:
    """For Slack and Feishu to call. The signature is the credential, and the reply is in their format."""
    return File(exact.dumps(clicks.answer(public, service, namespace_id, body)), "application/json")
