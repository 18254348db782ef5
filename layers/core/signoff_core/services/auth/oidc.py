"""From an issuer's JWT to a namespace and a user id."""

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
_SELF_STATED = ("email", "phone_number")
_FETCH_SECONDS = 5
_KEYS_KEPT_SECONDS = 600
_CLOCK_SKEW_SECONDS = 30

REFETCH_SECONDS = 30
"""An unknown key id fetches the keys again, but no more often than this."""


class _Discovery(Struct):
    issuer: str
    jwks_uri: str


def identify(runtime: Runtime, token: str) -> tuple[str, str]:
    try:
        issuer = _issuer_of(runtime, token)
        claims = jwt.decode(
            token,
            _signing_key(runtime, issuer, token),
            _ALGORITHMS,
            options={"require": ["exp", "iss", "aud"]},
            audience=issuer.audience,
            issuer=issuer.issuer,
            leeway=_CLOCK_SKEW_SECONDS,
        )
    except jwt.PyJWTError as error:
        raise Unauthenticated(msg("auth.jwt_invalid", text=ascii(str(error)[:200]))) from None
    return _namespace_id(runtime, issuer.namespace), _user_id(issuer, claims)


def _issuer_of(runtime: Runtime, token: str) -> Issuer:
    named = jwt.decode(token, options={"verify_signature": False}).get("iss")
    issuer = configured(runtime.config).get(named) if isinstance(named, str) else None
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
    url = issuer.jwks_url or _discovered(issuer.issuer)
    return jwt.PyJWKClient(url, lifespan=_KEYS_KEPT_SECONDS, timeout=_FETCH_SECONDS, cooldown_duration=REFETCH_SECONDS)


def _discovered(issuer: str) -> str:
    with urlopen(issuer.rstrip("/") + "/.well-known/openid-configuration", timeout=_FETCH_SECONDS) as reply:
        require_tls(reply.url)
        found = msgspec.json.decode(reply.read(limits.BODY_BYTES), type=_Discovery)
    if found.issuer != issuer:
        raise ValueError(f"its discovery document is for {found.issuer!r}")
    require_tls(found.jwks_uri)
    return found.jwks_uri


@lru_cache(maxsize=64)
def _namespace_id(runtime: Runtime, name: str) -> str:
    namespace = namespaces.find(runtime, name)
    if namespace is None:
        raise Unavailable(msg("auth.issuer_namespace", name=name))
    return namespace.id


def _user_id(issuer: Issuer, claims: JsonObject) -> str:
    user_id = claims.get(issuer.user_claim)
    if not isinstance(user_id, str) or not 0 < len(user_id) <= limits.ID_CHARACTERS or not user_id.isprintable():
        raise Unauthenticated(msg("auth.no_user_claim", claim=issuer.user_claim))
    verified = claims.get(f"{issuer.user_claim}_verified")
    # Amazon Cognito writes the flag as text.
    if issuer.user_claim in _SELF_STATED and verified is not True and verified != "true":
        raise Unauthenticated(msg("access.claim_not_verified", claim=issuer.user_claim))
    return user_id
