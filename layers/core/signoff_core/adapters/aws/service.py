"""One AWS service, whose client is made when it is first needed."""

import random
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import botocore.session
from botocore.config import Config

from signoff_core.ports import deadline

_ATTEMPTS = 4
_FIRST_PAUSE_SECONDS = 0.05

_making = threading.Lock()
_session = cache(botocore.session.get_session)


class Service:
    def __init__(self, name: str, endpoint: str | None = None) -> None:
        self._name = name
        self._endpoint = endpoint
        self._client: Any = None

    @property
    def client(self) -> Any:
        with _making:
            if self._client is None:
                self._client = _session().create_client(self._name, config=self._config(), **self._emulator())
                service_id = self._client.meta.service_model.service_id.hyphenize()
                self._client.meta.events.register_first(f"needs-retry.{service_id}", _veto_late_retry)
            return self._client

    def _config(self) -> Config:
        return Config(
            # After a retry inside the SDK, a failed condition would no longer prove that nothing was written.
            retries={"mode": "standard", "total_max_attempts": 1 if self._name == "dynamodb" else _ATTEMPTS},
            connect_timeout=2,
            read_timeout=5,
            max_pool_connections=50,
            # Signed links must name the regional host, the only one that the console's policy admits.
            signature_version="s3v4" if self._name == "s3" else None,
            s3={"addressing_style": "path" if self._endpoint else "virtual", "us_east_1_regional_endpoint": "regional"},
        )

    def _emulator(self) -> dict[str, Any]:
        """An emulator is never sent real credentials."""
        if not self._endpoint:
            return {}
        return {
            "endpoint_url": self._endpoint,
            "region_name": "us-east-1",
            "aws_access_key_id": "local",
            "aws_secret_access_key": "local",
        }


def _veto_late_retry(**_: Any) -> bool | None:
    """botocore obeys the first handler that does not answer None."""
    return None if deadline.seconds_left() > 0 else False


def attempts(pause: Callable[[float], None]) -> Iterator[int]:
    """A few turns, with a growing random pause between them."""
    for attempt in range(_ATTEMPTS):
        if attempt:
            if deadline.seconds_left() <= 0:
                return
            pause(random.uniform(0, _FIRST_PAUSE_SECONDS * 2**attempt))
        yield attempt
