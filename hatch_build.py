"""Puts what the host needs besides modules into the wheel, under `signoff/_bundle`, laid out as in a checkout."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_BUNDLED = (
    "template.yaml",
    "functions/**/*",
    "statemachines/**/*",
    "layers/core/Makefile",
    "layers/core/requirements.txt",
)
_WITHOUT = "Signoff is being installed without its console. The API and the command line work."


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root = Path(self.root)
        for file in (file for pattern in _BUNDLED for file in root.glob(pattern)):
            if file.is_file() and "__pycache__" not in file.parts:
                build_data["force_include"][str(file)] = f"signoff/_bundle/{file.relative_to(root).as_posix()}"
        if console := os.environ.get("SIGNOFF_CONSOLE_DIR") or self._build_console(root / "console"):
            build_data["force_include"][console] = "signoff/_bundle/console/dist"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _build_console(self, source: Path) -> str | None:
        npm = shutil.which("npm")
        if npm is None:
            self.app.display_warning(f"Node.js is missing. {_WITHOUT}")
            return None
        try:
            if not (source / "node_modules").exists():
                subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=source, check=True)
            subprocess.run([npm, "run", "build", "--", "--outDir", self._scratch.name], cwd=source, check=True)
        except subprocess.CalledProcessError:
            self.app.display_warning(f"The console did not build. It needs Node.js 20.19 or later. {_WITHOUT}")
            return None
        return self._scratch.name
