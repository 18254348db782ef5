"""Sessions of the console, and how people sign in.

A call that begins a session leaves its cookie in the client's cookie jar. The client goes on calling with its token.
"""

from collections.abc import Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing


class Sessions(Resource):
    def create(self) -> models.SessionView:
        return self._api.call("POST /v1/sessions", models.SessionView, retry=False)

    def end(self, session_id: str) -> None:
        self._api.call("DELETE /v1/sessions/{session_id}", models.Empty, session_id)

    def sign_out(self) -> models.SignedOut:
        return self._api.call("DELETE /v1/sessions/current", models.SignedOut)

    def options(self, namespace: str = "default") -> models.SignInOptions:
        return self._api.call("GET /v1/sessions/options", models.SignInOptions, query={"namespace": namespace})

    def settings(self) -> models.SessionSettings:
        return self._api.call("GET /v1/sessions/settings", models.SessionSettings)

    def update_settings(
        self, *, mail: bool | None = None, idle_minutes: int | None = None, lifetime_minutes: int | None = None
    ) -> models.SessionSettings:
        body = given(mail=mail, idle_minutes=idle_minutes, lifetime_minutes=lifetime_minutes)
        return self._api.call("PATCH /v1/sessions/settings", models.SessionSettings, body=body)

    def request_code(self, email: str, *, namespace: str = "default") -> None:
        self._api.call(
            "POST /v1/sessions/mail", models.Empty, body=given(email=email, namespace=namespace), retry=False
        )

    def confirm_code(self, email: str, code: str, *, namespace: str = "default") -> models.SessionView:
        body = given(email=email, code=code, namespace=namespace)
        return self._api.call("POST /v1/sessions/mail/confirm", models.SessionView, body=body, retry=False)

    def start_at_provider(self, issuer: str, *, fresh: bool = False) -> models.ProviderRedirect:
        return self._api.call("POST /v1/sessions/oidc", models.ProviderRedirect, body=given(issuer=issuer, fresh=fresh))

    def finish_at_provider(self, state: str, code: str) -> models.SessionView:
        body = given(state=state, code=code)
        return self._api.call("POST /v1/sessions/oidc/confirm", models.SessionView, body=body, retry=False)

    def create_first_account(
        self, code: str, name: str, email: str, *, user_id: str | None = None
    ) -> models.SessionView:
        body = given(code=code, name=name, email=email, id=user_id)
        return self._api.call("POST /v1/sessions/setup", models.SessionView, body=body, retry=False)

    def invite(self, users: Sequence[str], *, idempotency_key: str | None = None) -> models.InvitationResult:
        return self._api.call(
            "POST /v1/invitations", models.InvitationResult, body={"users": users}, key=idempotency_key
        )

    def list(self, *, user: str | None = None, everyone: bool = False) -> Listing[models.SessionView]:
        return self._api.listing("GET /v1/sessions", models.SessionView, user=user, everyone=everyone)
