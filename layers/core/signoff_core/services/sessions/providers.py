"""Signing in at an identity provider: the authorization code flow with PKCE, `state` and `nonce`.

Nothing is stored until the person is known. The flow's secrets travel sealed in `state`, which opens only together
with a cookie of the browser that began it.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

import msgspec
from authlib.common.errors import AuthlibBaseError
from authlib.common.urls import add_params_to_uri
from authlib.integrations.requests_client import OAuth2Session
from msgspec import UNSET, Struct

from signoff_core.model.errors import InvalidArgument, Unauthenticated, Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import MINUTE
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import cookies, oidc
from signoff_core.services.auth.issuers import GOOGLE, Issuer, configured, require_tls
from signoff_core.services.common import sealing
from signoff_core.services.common.call import PublicCall, SignInProof
from signoff_core.services.sessions import lifecycle
from signoff_core.store.session import SYSTEM, Session
from signoff_core.wire.sessions import ProviderAnswer, ProviderSignInRequest

_FLOW_MS = 15 * MINUTE
_BROWSER_KEY = re.compile(r"[0-9a-f]{32}")


class _Flow(Struct, frozen=True, array_like=True):
    issuer: str
    redirect_uri: str
    nonce: str
    verifier: str
    expires_at: int


def start(public: PublicCall, body: ProviderSignInRequest) -> tuple[str, dict[str, str]]:
    """Return the provider's address, and the headers that set the flow's cookie."""
    runtime, headers = public.runtime, public.headers
    cookies.require_own_origin(runtime.config, headers)
    issuer = _provider(runtime, body.issuer)
    # Two tabs may be signing in at once, so a cookie that is there is kept.
    known = cookies.read(runtime.config, headers, cookies.PROVIDER_FLOW)
    browser_key = known if _BROWSER_KEY.fullmatch(known) else secrets.token_hex(16)
    origin = headers.get("origin") or runtime.config.console_url.rstrip("/")
    flow = _Flow(issuer.issuer, f"{origin}/", secrets.token_hex(16), secrets.token_hex(32), runtime.clock() + _FLOW_MS)
    state = sealing.seal(Session(runtime, SYSTEM), f"flow/{browser_key}", msgspec.json.encode(flow))
    extra = {} if issuer.audience == issuer.client_id else {"audience": issuer.audience}
    if body.fresh:
        extra |= {"prompt": "select_account"} if issuer.issuer == GOOGLE else {"prompt": "login", "max_age": "0"}
    with _talking_to(issuer, flow) as (client, found):
        url, _ = client.create_authorization_url(
            found.authorization_endpoint, state, flow.verifier, nonce=flow.nonce, **extra
        )
    return url, cookies.setting(runtime.config, headers, cookies.PROVIDER_FLOW, browser_key, _FLOW_MS)


def finish(public: PublicCall, answer: ProviderAnswer) -> lifecycle.Begun:
    runtime = public.runtime
    cookies.require_own_origin(runtime.config, public.headers)
    flow = _flow_of(public, answer)
    issuer = _provider(runtime, flow.issuer)
    with _talking_to(issuer, flow) as (client, found):
        granted = client.fetch_token(found.token_endpoint, code=answer.code, code_verifier=flow.verifier)
        id_token = str(granted.get("id_token", ""))
        identity = oidc.verified(runtime, issuer, id_token, str(issuer.client_id))
        if identity.get("nonce") != flow.nonce or identity.get("azp", issuer.client_id) != issuer.client_id:
            raise Unauthenticated(msg("session.flow_invalid"))
        claims = _for_our_audience(runtime, issuer, str(granted.get("access_token", ""))) or identity
        if found.userinfo_endpoint and _is_incomplete(issuer, claims):
            claims = _completed(issuer, claims, identity, client.get(found.userinfo_endpoint).content)
    session = Session(runtime, oidc.namespace_id(runtime, issuer.namespace))
    return lifecycle.begin(
        lifecycle.as_person(public, session, oidc.user_id_in(issuer, claims)),
        SignInProof("oidc", oidc.proved_at(runtime, identity)),
        provider_sign_out=_sign_out_url(issuer, found, flow, id_token),
    )


def _provider(runtime: Runtime, name: str) -> Issuer:
    issuer = configured(runtime.config).get(name)
    if issuer is None or not issuer.client_id:
        raise InvalidArgument(msg("session.no_provider"), field="issuer")
    return issuer


def _flow_of(public: PublicCall, answer: ProviderAnswer) -> _Flow:
    session = Session(public.runtime, SYSTEM)
    browser_key = cookies.read(public.runtime.config, public.headers, cookies.PROVIDER_FLOW)
    with suppress(Unavailable):
        flow = msgspec.json.decode(sealing.unseal(session, f"flow/{browser_key}", answer.state), type=_Flow)
        if flow.expires_at > session.now and answer.iss in (UNSET, flow.issuer):
            return flow
    raise Unauthenticated(msg("session.flow_invalid"))


@contextmanager
def _talking_to(issuer: Issuer, flow: _Flow) -> Iterator[tuple[OAuth2Session, oidc.Discovery]]:
    """Discovery is fetched each time, so that nobody is sent to a provider that does not answer."""
    try:
        require_tls(issuer.issuer)
        found = oidc.discover(issuer.issuer)
        optional = filter(None, (found.userinfo_endpoint, found.end_session_endpoint))
        for url in (found.authorization_endpoint, found.token_endpoint, *optional):
            require_tls(url)
        in_body = "client_secret_post" in found.token_endpoint_auth_methods_supported
        with OAuth2Session(
            issuer.client_id,
            issuer.client_secret,
            ("client_secret_post" if in_body else "client_secret_basic") if issuer.client_secret else "none",
            scope=issuer.scope,
            redirect_uri=flow.redirect_uri,
            code_challenge_method="S256",
            default_timeout=oidc.FETCH_SECONDS,
            leeway=0,
        ) as client:
            yield client, found
    except AuthlibBaseError as error:
        raise Unauthenticated(msg("session.provider_refused", text=str(error)[:200])) from None
    except (OSError, HTTPException, ValueError) as error:
        raise Unavailable(msg("auth.issuer_silent", issuer=issuer.issuer, text=str(error))) from error


def _for_our_audience(runtime: Runtime, issuer: Issuer, access_token: str) -> JsonObject | None:
    """An access token that is addressed to Signoff names the person as it does on the API. Others are not ours."""
    if issuer.audience != issuer.client_id:
        with suppress(Unauthenticated):
            claims = oidc.verified(runtime, issuer, access_token, issuer.audience)
            return claims if issuer.user_claim in claims else None
    return None


def _is_incomplete(issuer: Issuer, claims: JsonObject) -> bool:
    claim = issuer.user_claim
    return claim not in claims or (claim in oidc.SELF_STATED and f"{claim}_verified" not in claims)


def _completed(issuer: Issuer, claims: JsonObject, identity: JsonObject, userinfo: bytes) -> JsonObject:
    """Userinfo counts only if it is about the same person, and vouches only for the value that it gives itself."""
    stated, claim = msgspec.json.decode(userinfo, type=dict[str, Any]), issuer.user_claim
    is_same = stated.get("sub") == identity.get("sub") and claims.get(claim, stated.get(claim)) == stated.get(claim)
    return stated if is_same else claims


def _sign_out_url(issuer: Issuer, found: oidc.Discovery, flow: _Flow, id_token: str) -> str:
    if not found.end_session_endpoint:
        return ""
    if (urlsplit(issuer.issuer).hostname or "").startswith("cognito-idp."):
        parameters = {"logout_uri": flow.redirect_uri}
    else:
        parameters = {"id_token_hint": id_token, "post_logout_redirect_uri": flow.redirect_uri}
    return str(add_params_to_uri(found.end_session_endpoint, {"client_id": str(issuer.client_id), **parameters}))
