"""Routes that need no token, the console if there is no CloudFront, and the 404 for every other path."""

import os
from pathlib import Path

from signoff_core.http import File
from signoff_core.http.console import ApiWithConsole
from signoff_core.http.replies import JSON
from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import issuers
from signoff_core.wire.access import SignIn
from signoff_core.wiring import console_file

handler = api = ApiWithConsole(console_file, os.environ.get("SIGNOFF_CONSOLE_POLICY", ""))


@api.get("/healthz", authenticator=None, produces=(JSON,))
def check_health(runtime: Runtime) -> File:
    """Answers 200 while the API can run, and 503 while the disk is full."""
    if not runtime.is_writable():
        raise Unavailable(msg("store.full"))
    return File(b'{"status":"ok"}', JSON)


@api.get("/openapi.json", authenticator=None, produces=(JSON,))
def get_openapi() -> File:
    """This document."""
    return File(Path(__file__).with_name("openapi.json").read_bytes(), JSON)


@api.get("/v1/sign-in", authenticator=None)
def get_sign_in(runtime: Runtime) -> SignIn:
    """The OpenID Connect issuers whose tokens are accepted."""
    return issuers.sign_in(runtime.config)
