"""Loads each function's handler and calls it as Lambda does."""

import importlib.util
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias
from uuid import uuid4

from signoff.host.assets import ROOT
from signoff_core.ports.runtime import Runtime

Handler: TypeAlias = Callable[[Any, Any], Any]

_TIMEOUT_SECONDS = 30
# Metrics and a line per request are meant for CloudWatch, not for a terminal.
_QUIET = {
    "POWERTOOLS_METRICS_DISABLED": "true",
    "POWERTOOLS_LOG_LEVEL": "WARNING",
    "POWERTOOLS_SERVICE_NAME": "signoff",
}

_loading = threading.Lock()
_handlers: dict[str, Handler] = {}


@dataclass
class Context:
    function_name: str
    runtime: Runtime
    memory_limit_in_mb: int = 1024
    invoked_function_arn: str = "embedded"
    _started: float = field(default_factory=time.monotonic)

    @cached_property
    def aws_request_id(self) -> str:
        return str(uuid4())

    def get_remaining_time_in_millis(self) -> int:
        return int((self._started + _TIMEOUT_SECONDS - time.monotonic()) * 1000)


def keep_quiet() -> None:
    for name, value in _QUIET.items():
        os.environ.setdefault(name, value)


def handler_of(function: str) -> Handler:
    if function not in _handlers:
        with _loading:
            if function not in _handlers:
                _handlers[function] = _load(function)
    return _handlers[function]


def _load(function: str) -> Handler:
    # Every function's module is called `app`, so each is given a name of its own.
    spec = importlib.util.spec_from_file_location(f"functions.{function}.app", ROOT / "functions" / function / "app.py")
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    handler: Handler = module.handler
    return handler
