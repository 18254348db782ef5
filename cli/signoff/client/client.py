"""The SDK's entry point."""

import copy
import os
from dataclasses import replace
from typing import Self

import httpx

from signoff.client import models
from signoff.client.attachments import Attachments
from signoff.client.audit import Audit
from signoff.client.categories import Categories
from signoff.client.collections import Collections, Records
from signoff.client.connection import Connection
from signoff.client.controls import Evidence, Insights, Migrations
from signoff.client.credentials import Credentials
from signoff.client.definitions import Definitions
from signoff.client.delegations import Delegations
from signoff.client.designs import Designs
from signoff.client.directory import Directory
from signoff.client.errors import UsageError
from signoff.client.expressions import Expressions
from signoff.client.forms import Forms
from signoff.client.incidents import Incidents
from signoff.client.instances import Instances
from signoff.client.jobs import Jobs
from signoff.client.notifications import Chat, Notifications
from signoff.client.packages import Packages
from signoff.client.queues import Queues
from signoff.client.reviews import Reviews, Templates
from signoff.client.service import Service
from signoff.client.sessions import Sessions
from signoff.client.tables import Calendars, Tables, Totals
from signoff.client.tasks import Tasks
from signoff.client.webhooks import Webhooks


class Client:
    """Calls one installation, by default that of SIGNOFF_URL and SIGNOFF_TOKEN. Threads may share it."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 35,
        retries: int = 2,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        address = _address(_setting(url, "SIGNOFF_URL", "address"))
        headers = {"Authorization": f"Bearer {_setting(token, 'SIGNOFF_TOKEN', 'token')}"}
        self._use(Connection(httpx.Client(base_url=address, timeout=timeout, transport=transport), headers, retries))

    def _use(self, api: Connection) -> None:
        self._api = api
        self.attachments = Attachments(api)
        self.audit = Audit(api)
        self.categories = Categories(api)
        self.collections = Collections(api)
        self.credentials = Credentials(api)
        self.definitions = Definitions(api)
        self.delegations = Delegations(api)
        self.designs = Designs(api)
        self.directory = Directory(api)
        self.evidence = Evidence(api)
        self.expressions = Expressions(api)
        self.forms = Forms(api)
        self.incidents = Incidents(api)
        self.insight = Insights(api)
        self.instances = Instances(api)
        self.jobs = Jobs(api)
        self.migrations = Migrations(api)
        self.packages = Packages(api)
        self.queues = Queues(api)
        self.records = Records(api)
        self.service = Service(api)
        self.tables = Tables(api)
        self.sessions = Sessions(api)
        self.tasks = Tasks(api)
        self.totals = Totals(api)
        self.calendars = Calendars(api)
        self.notifications = Notifications(api)
        self.reviews = Reviews(api)
        self.templates = Templates(api)
        self.chat = Chat(api)
        self.webhooks = Webhooks(api)

    def acting_as(self, user_id: str) -> Self:
        """Return a client with that person's rights and no more, on the same connections. Needs `users:act-as`."""
        other = copy.copy(self)
        other._use(replace(self._api, headers={**self._api.headers, "Act-As-User": user_id}))
        return other

    def me(self) -> models.Me:
        return self._api.call("GET /v1/me", models.Me)

    def create_workflow_definition(
        self, key: str, request: models.CreateWorkflowDefinitionRequest
    ) -> models.WorkflowDefinitionResult:
        return self._api.call("POST /v1/workflow-definitions", models.WorkflowDefinitionResult, body=request, key=key)

    def get_workflow_definition(self, definition_id: str) -> models.WorkflowDefinition:
        return self.definitions.get(definition_id)

    def publish_workflow_version(
        self, definition_id: str, key: str, request: models.PublishWorkflowVersionRequest
    ) -> models.WorkflowVersionResult:
        return self.definitions.publish(
            definition_id, request.specification, version=request.version, reason=request.reason, idempotency_key=key
        )

    def get_workflow_version(self, definition_id: str, version: str) -> models.WorkflowVersion:
        return self.definitions.version(definition_id, version)

    def close(self) -> None:
        self._api.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _setting(stated: str | None, variable: str, meaning: str) -> str:
    # An empty argument does not fall back: that could call with another person's token.
    value = (os.environ.get(variable, "") if stated is None else stated).strip()
    if not value:
        raise UsageError(f"No {meaning} was given. Pass one, or set {variable}")
    return value


def _address(text: str) -> httpx.URL:
    wrong = UsageError(f"{text!r} is not an address such as http://127.0.0.1:8080")
    try:
        url = httpx.URL(text)
        url.host.encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        raise wrong from None
    if url.scheme not in ("http", "https") or not url.host or url.query or (url.port or 0) > 65535:
        raise wrong
    return url
