"""The console's cookies, and the check that a request which carries one came from the console's own page."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Config

SESSION = "signoff_session"
PROVIDER_FLOW = "signoff_flow"


def read(config: Config, headers: Mapping[str, str], name: str) -> str:
    wanted = _full_name(config, headers, name)
    pairs = (pair.strip().partition("=") for pair in headers.get("cookie", "").split(";"))
    return next((value for key, _, value in pairs if key == wanted), "")


def setting(config: Config, headers: Mapping[str, str], name: str, value: str, lasts_ms: int) -> dict[str, str]:
    """Return the header that sets the cookie. One that lasts no time is removed."""
    cookie = f"{_full_name(config, headers, name)}={value}; Path=/; Max-Age={lasts_ms // 1000}"
    return {"Set-Cookie": f"{cookie}; HttpOnly; SameSite=Strict" + ("; Secure" if _is_tls(config, headers) else "")}


def require_own_origin(config: Config, headers: Mapping[str, str]) -> None:
    """`SameSite` is not enough, because another port or a sibling domain counts as the same site.

    A browser sets these two headers itself, and sends at least one of them with anything but a GET.
    """
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if site is not None:
        is_own = site in ("same-origin", "none")
    else:
        hosts = (headers.get("host"), urlsplit(config.console_url).netloc)
        is_own = origin is None or origin.partition("://")[2] in filter(None, hosts)
    if not is_own:
        raise PermissionDenied(msg("session.other_origin"))


def _is_tls(config: Config, headers: Mapping[str, str]) -> bool:
    return headers.get("x-forwarded-proto") == "https" or config.console_url.startswith("https:")


def _full_name(config: Config, headers: Mapping[str, str], name: str) -> str:
    """With this prefix, a browser lets no sibling domain set the cookie."""
    return f"__Host-{name}" if _is_tls(config, headers) else name
