"""From an issuer's JWT to a namespace and a user id."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from http.client import HTTPException
from urllib.request import urlopen

import jwt
import msgspec
from msgspec import Struct

from signoff_core.model import limits
from signoff_core.model.errors import Unauthenticated, Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import namespaces
from signoff_core.services.auth.issuers import Issuer, configured, require_tls

# With a shared-secret algorithm, the issuer's public key would be enough to sign a token.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
# People state these themselves, so they name someone only once the issuer has verified them.
SELF_STATED = ("email", "phone_number")
FETCH_SECONDS = 5
_KEYS_KEPT_SECONDS = 600
_CLOCK_SKEW_SECONDS = 30

REFETCH_SECONDS = 30
"""An unknown key id fetches the keys again, but no more often than this."""


class Discovery(Struct, frozen=True):
    issuer: str
    jwks_uri: str
    authorization_endpoint: str = ""
    token_endpoint: str = ""
    userinfo_endpoint: str = ""
    end_session_endpoint: str = ""
    token_endpoint_auth_methods_supported: tuple[str, ...] = ()


def identify(runtime: Runtime, token: str) -> tuple[str, str, int | None]:
    """Return the namespace, the user id, and when the person last proved who they are."""
    issuer = _issuer_of(runtime, token)
    claims = verified(runtime, issuer, token, issuer.audience)
    return namespace_id(runtime, issuer.namespace), user_id_in(issuer, claims), proved_at(runtime, claims)


def verified(runtime: Runtime, issuer: Issuer, token: str, audience: str) -> JsonObject:
    with _refusing_bad_tokens():
        # An access token of Amazon Cognito names its client and has no audience.
        stated = jwt.decode(token, options={"verify_signature": False})
        by_client = "aud" not in stated and (stated.get("token_use"), stated.get("client_id")) == ("access", audience)
        claims = jwt.decode(
            token,
            _signing_key(runtime, issuer, token),
            _ALGORITHMS,
            options={"require": ["exp", "iss"]},
            audience=None if by_client else audience,
            issuer=issuer.names,
            leeway=_CLOCK_SKEW_SECONDS,
        )
    if issuer.hosted_domain and claims.get("hd") != issuer.hosted_domain:
        raise Unauthenticated(msg("session.other_domain", domain=issuer.hosted_domain))
    return claims


def proved_at(runtime: Runtime, claims: JsonObject) -> int | None:
    moment = claims.get("auth_time")
    return on_our_clock(runtime, min(moment, time.time())) if isinstance(moment, int) and moment > 0 else None


def on_our_clock(runtime: Runtime, seconds: float) -> int:
    """An issuer's times are real ones, and the runtime's clock may be a test's."""
    return runtime.clock() + int((seconds - time.time()) * 1000)


def expiry_of(runtime: Runtime, token: str) -> int:
    """For a token that has already been verified."""
    return on_our_clock(runtime, min(int(jwt.decode(token, options={"verify_signature": False})["exp"]), 2**40))


@contextmanager
def _refusing_bad_tokens() -> Iterator[None]:
    try:
        yield
    except jwt.PyJWTError as error:
        raise Unauthenticated(msg("auth.jwt_invalid", text=ascii(str(error)[:200]))) from None


def _issuer_of(runtime: Runtime, token: str) -> Issuer:
    with _refusing_bad_tokens():
        named = jwt.decode(token, options={"verify_signature": False}).get("iss")
    issuer = next((each for each in configured(runtime.config).values() if named in each.names), None)
    if issuer is None:
        raise Unauthenticated(msg("auth.issuer_unknown"))
    return issuer


def _signing_key(runtime: Runtime, issuer: Issuer, token: str) -> jwt.PyJWK:
    try:
        return _keys(runtime, issuer).get_signing_key_from_jwt(token)
    except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, HTTPException, ValueError) as error:
        raise Unavailable(msg("auth.issuer_silent", issuer=issuer.issuer, text=str(error))) from error


@lru_cache(maxsize=64)
def _keys(runtime: Runtime, issuer: Issuer) -> jwt.PyJWKClient:
    url = issuer.jwks_url or discover(issuer.issuer).jwks_uri
    return jwt.PyJWKClient(url, lifespan=_KEYS_KEPT_SECONDS, timeout=FETCH_SECONDS, cooldown_duration=REFETCH_SECONDS)


def discover(issuer: str) -> Discovery:
    with urlopen(issuer.rstrip("/") + "/.well-known/openid-configuration", timeout=FETCH_SECONDS) as reply:
        require_tls(reply.url)
        found = msgspec.json.decode(reply.read(limits.BODY_BYTES), type=Discovery)
    if found.issuer != issuer:
        raise ValueError(f"its discovery document is for {found.issuer!r}")
    require_tls(found.jwks_uri)
    return found


@lru_cache(maxsize=64)
def namespace_id(runtime: Runtime, name: str) -> str:
    namespace = namespaces.find(runtime, name)
    if namespace is None:
        raise Unavailable(msg("auth.issuer_namespace", name=name))
    return namespace.id


def user_id_in(issuer: Issuer, claims: JsonObject) -> str:
    user_id = claims.get(issuer.user_claim)
    if not isinstance(user_id, str) or not 0 < len(user_id) <= limits.ID_CHARACTERS or not user_id.isprintable():
        raise Unauthenticated(msg("auth.no_user_claim", claim=issuer.user_claim))
    flag = claims.get(f"{issuer.user_claim}_verified")
    # Amazon Cognito writes the flag as text.
    if issuer.user_claim in SELF_STATED and flag is not True and flag != "true":
        raise Unauthenticated(msg("access.claim_not_verified", claim=issuer.user_claim))
    return user_id
