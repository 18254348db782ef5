"""The OpenID Connect issuers that the operator trusts."""

from functools import lru_cache
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Config
from signoff_core.wire.access import SignIn, SignInIssuer
from signoff_core.wire.common import Id

GOOGLE = "https://accounts.google.com"


class Issuer(Struct, frozen=True, forbid_unknown_fields=True):
    issuer: str
    audience: str
    namespace: Id
    """Its name, as given to `signoff bootstrap`."""
    user_claim: str = "sub"
    client_id: str | None = None
    jwks_url: str | None = None
    client_secret: str | None = None
    scope: str = "openid profile email"
    hosted_domain: str | None = None
    """The `hd` claim that Google's tokens must have."""

    def __post_init__(self) -> None:
        require_tls(self.jwks_url or self.issuer)
        if "openid" not in self.scope.split():
            raise ValueError(msg("session.scope_without_openid"))

    def __repr__(self) -> str:
        """Keeps the client secret out of logs."""
        return f"Issuer({self.issuer!r})"

    @property
    def names(self) -> list[str]:
        """What its tokens may have as `iss`."""
        return [self.issuer, GOOGLE.removeprefix("https://")] if self.issuer == GOOGLE else [self.issuer]


def require_tls(url: str) -> None:
    """Whoever can alter the keys on their way can sign in as anyone."""
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")):
        raise ValueError(msg("auth.issuer_not_https", url=url))


@lru_cache(maxsize=8)
def configured(config: Config) -> dict[str, Issuer]:
    try:
        listed = msgspec.json.decode(config.oidc_issuers, type=list[Issuer])
    except msgspec.DecodeError as error:
        raise Unavailable(msg("auth.issuers_invalid", text=str(error))) from None
    by_name = {issuer.issuer: issuer for issuer in listed}
    if len(by_name) < len(listed):
        raise Unavailable(msg("auth.issuer_twice"))
    return by_name


def sign_in(config: Config) -> SignIn:
    return SignIn([SignInIssuer(each.issuer, each.client_id, each.audience) for each in configured(config).values()])
