"""How people are told, and connections to chat services."""

from collections.abc import Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Notifications(Resource):
    def preferences(self) -> models.PreferencesView:
        return self._api.call("GET /v1/notifications/preferences", models.PreferencesView)

    def choose(self, channels: Sequence[models.ChannelName], *, digest: bool = False) -> models.PreferencesView:
        body = given(channels=channels, digest=digest)
        return self._api.call("PUT /v1/notifications/preferences", models.PreferencesView, body=body)

    def list(self, *, user: str | None = None) -> Listing[models.MessageView]:
        return self._api.listing("GET /v1/notifications", models.MessageView, user=user)


class Chat(Resource):
    def connect(self, service: models.ChatService, **settings: str) -> models.ChatView:
        return self._api.call("PUT /v1/chat/{service}", models.ChatView, service, body=settings)

    def get(self, service: models.ChatService) -> models.ChatView:
        return self._api.call("GET /v1/chat/{service}", models.ChatView, service)

    def disconnect(self, service: models.ChatService) -> None:
        self._api.call("DELETE /v1/chat/{service}", models.Empty, service)

    def test(self, service: models.ChatService, *, user: str | None = None) -> None:
        self._api.call("POST /v1/chat/{service}/test", models.Empty, service, body=given(user=user))

    def slack_manifest(self, api_url: str) -> models.SlackManifest:
        return self._api.call("GET /v1/chat/slack/manifest", models.SlackManifest, query={"api_url": api_url})

    def list(self) -> models.ChatList:
        return self._api.call("GET /v1/chat", models.ChatList)
