"""What an installation says about itself."""

from signoff.client import models
from signoff.client.connection import Resource
from signoff_core.model import exact
from signoff_core.model.exact import Json


class Service(Resource):
    def check_health(self) -> None:
        """Raises unless the service answers."""
        self._api.content("GET /healthz")

    def openapi(self) -> Json:
        return exact.loads(self._api.content("GET /openapi.json"))

    def sign_in(self) -> models.SignIn:
        """The OpenID Connect issuers whose tokens it accepts."""
        return self._api.call("GET /v1/sign-in", models.SignIn)
