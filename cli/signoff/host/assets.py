"""Where the files that are not modules lie: inside the package when installed from a wheel, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLE = _PACKAGE / "_bundle"

ROOT = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parents[1]
TEMPLATE = ROOT / "template.yaml"
CONSOLE = ROOT / "console" / "dist"
