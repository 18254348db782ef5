"""`python -m signoff.openapi` rewrites the OpenAPI document of a checkout."""

import json
import runpy
from importlib.metadata import version
from pathlib import Path

from signoff_core.http import Api
from signoff_core.http.dialects import SCIM
from signoff_core.http.openapi import document

FUNCTIONS = Path(__file__).parents[2] / "functions"
DOCUMENT = FUNCTIONS / "meta" / "openapi.json"


def generate() -> str:
    handlers = {app.parent.name: runpy.run_path(str(app))["handler"] for app in sorted(FUNCTIONS.glob("*/app.py"))}
    # SCIM has a standard of its own, and describes itself at its discovery routes.
    apis = {name: each for name, each in handlers.items() if isinstance(each, Api) and each.dialect is not SCIM}
    return json.dumps(document(apis, version("signoff")), indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    DOCUMENT.write_text(generate(), encoding="utf-8")
