"""The secret key in Secrets Manager. A container reads it once, when it is first needed."""

from functools import cached_property

from signoff_core.adapters.aws.errors import AWS_ERRORS
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.table import StoreFault
from signoff_core.ports.vault import derived


class SecretsManagerVault:
    def __init__(self, service: Service, secret_id: str) -> None:
        self._service = service
        self._secret_id = secret_id

    def key(self, purpose: str) -> bytes:
        return derived(self._secret, purpose)

    @cached_property
    def _secret(self) -> str:
        try:
            return str(self._service.client.get_secret_value(SecretId=self._secret_id)["SecretString"])
        except AWS_ERRORS as error:
            raise StoreFault(f"the secret key cannot be read: {error}") from error
