import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import msgspec

import signoff.client
import signoff_core.wire
from signoff import openapi
from signoff.client import models


def test_the_sdk_calls_every_route_and_no_other():
    """Parameters have the names of the document, since an id that a path cannot carry is sent under its name."""
    paths = json.loads(openapi.generate())["paths"]
    served = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    source = "".join(file.read_text() for file in Path(signoff.client.__file__).parent.glob("*.py"))
    called = set(re.findall(r'"((?:GET|POST|PUT|PATCH|DELETE) /[^" ]*)"', source))
    # Only Slack and Feishu can sign a callback.
    assert called == served - {"POST /v1/chat/{service}/callbacks/{namespace_id}"}


def test_every_body_is_a_public_model_under_a_name_of_its_own():
    for found in pkgutil.iter_modules(signoff_core.wire.__path__, "signoff_core.wire."):
        for name, value in vars(import_module(found.name)).items():
            is_body = isinstance(value, type) and issubclass(value, msgspec.Struct) and value.__module__ == found.name
            if is_body and not name.startswith("_") and name not in ("Strict", "Editable"):
                assert getattr(models, name, None) is value, f"{found.name}.{name}"
