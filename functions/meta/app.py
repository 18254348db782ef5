"""Routes that need no token, and the 404 for every path that no other function serves."""

from pathlib import Path

from signoff_core.http import Api, File
from signoff_core.http.replies import JSON
from signoff_core.ports.runtime import Runtime
from signoff_core.services.access import issuers
from signoff_core.wire.access import SignIn

handler = api = Api()


@api.get("/healthz", public=True, produces=(JSON,))
def check_health() -> File:
    """Answers while the API can run."""
    return File(b'{"status":"ok"}', JSON)


@api.get("/openapi.json", public=True, produces=(JSON,))
def get_openapi() -> File:
    """This document."""
    return File(Path(__file__).with_name("openapi.json").read_bytes(), JSON)


@api.get("/v1/sign-in", public=True)
def get_sign_in(runtime: Runtime) -> SignIn:
    """The OpenID Connect issuers whose tokens are accepted."""
    return issuers.sign_in(runtime.config)
