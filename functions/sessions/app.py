"""Signing in to the console, sessions, and the first run."""

from signoff_core.http import Api, Reply
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import cookies
from signoff_core.services.common.call import Call, PublicCall
from signoff_core.services.sessions import first_run, invitations, lifecycle, mail_codes, settings
from signoff_core.wire import sessions as wire
from signoff_core.wire.common import Empty, Page

handler = api = Api()


@api.post("/v1/sessions", changes=False)
def create_session(call: Call) -> Reply[wire.SessionView]:
    """Exchange the bearer token for a session, whose cookie the reply sets."""
    return _with_cookie(lifecycle.exchange_token(call))


@api.get("/v1/sessions")
def list_sessions(call: Call, query: wire.SessionQuery) -> Page[wire.SessionView]:
    """List sessions, newest first. Those of other people need `admin`."""
    return lifecycle.page(call, query)


@api.delete("/v1/sessions/current")
def sign_out(call: Call) -> Reply[wire.SignedOut]:
    """End the session of the cookie, and remove the cookie."""
    removal = cookies.setting(call.session.runtime.config, call.headers, cookies.SESSION, "", 0)
    return Reply(lifecycle.sign_out(call), headers=removal)


@api.delete("/v1/sessions/{session_id}")
def end_session(call: Call, session_id: str) -> Empty:
    """End a session. That of another person needs `admin`."""
    lifecycle.end(call, session_id)
    return Empty()


@api.get("/v1/sessions/options", authenticator=None)
def get_sign_in_options(runtime: Runtime, query: wire.SignInOptionsQuery) -> wire.SignInOptions:
    """Whether the people of a namespace can sign in by mail."""
    return wire.SignInOptions(settings.with_mail_sign_in(runtime, query.namespace) is not None)


@api.get("/v1/sessions/settings", needs=Permission.ADMIN)
def get_session_settings(call: Call) -> wire.SessionSettings:
    """Read the sign-in settings."""
    return settings.read(call)


@api.patch("/v1/sessions/settings", needs=Permission.ADMIN, conditional=True)
def update_session_settings(call: Call, body: wire.SessionSettingsChanges) -> wire.SessionSettings:
    """Change the sign-in settings. With a cookie, this needs a sign-in from the last five minutes."""
    return settings.change(call, body)


@api.post("/v1/sessions/mail", status=202, authenticator=None, changes=False)
def request_mail_code(public: PublicCall, body: wire.MailCodeRequest) -> Empty:
    """Mail a sign-in code. The reply is the same whether or not anyone has the address."""
    mail_codes.request(public, body)
    return Empty()


@api.post("/v1/sessions/mail/confirm", authenticator=None, changes=False)
def confirm_mail_code(public: PublicCall, body: wire.MailCodeConfirmation) -> Reply[wire.SessionView]:
    """Exchange a mailed code for a session."""
    return _with_cookie(mail_codes.confirm(public, body))


@api.post("/v1/sessions/oidc", authenticator=None, changes=False)
def start_provider_sign_in(public: PublicCall, body: wire.ProviderSignInRequest) -> Reply[wire.ProviderRedirect]:
    """Get the address at which the person signs in with an identity provider."""
    # The OAuth client is slow to import, and only these two routes need it.
    from signoff_core.services.sessions import providers

    url, headers = providers.start(public, body)
    return Reply(wire.ProviderRedirect(url), headers=headers)


@api.post("/v1/sessions/oidc/confirm", authenticator=None, changes=False)
def finish_provider_sign_in(public: PublicCall, body: wire.ProviderAnswer) -> Reply[wire.SessionView]:
    """Exchange the provider's answer for a session, in the browser that began the sign-in."""
    from signoff_core.services.sessions import providers

    return _with_cookie(providers.finish(public, body))


@api.post("/v1/sessions/setup", authenticator=None, changes=False)
def create_first_account(public: PublicCall, body: wire.FirstAccount) -> Reply[wire.SessionView]:
    """Exchange the first-run link for an account that has every permission, and for a session."""
    return _with_cookie(first_run.create_account(public, body))


@api.post("/v1/invitations", needs=Permission.ADMIN)
def invite_users(call: Call, body: wire.InvitationRequest) -> wire.InvitationResult:
    """Mail people the console's address."""
    return wire.InvitationResult(*invitations.invite(call, body))


def _with_cookie(begun: lifecycle.Begun) -> Reply[wire.SessionView]:
    return Reply(begun.view, headers=begun.headers)
