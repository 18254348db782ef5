"""What a project's folder last saw of an installation, so that `apply` overwrites nothing that nobody has looked at."""

from collections.abc import Collection
from pathlib import Path

import msgspec

from signoff.projects.planning import Step
from signoff.projects.remote import Remote


def _file(folder: Path, namespace_id: str) -> Path:
    return folder / ".signoff" / f"seen-{namespace_id}.json"


def _seen(file: Path) -> dict[str, str]:
    return msgspec.json.decode(file.read_bytes(), type=dict[str, str])


def remember(folder: Path, namespace_id: str, remote: Remote, only: Collection[str] | None = None) -> None:
    """With `only`, what was seen of the other resources stays as it was."""
    file, seen = _file(folder, namespace_id), remote.fingerprints()
    if only is not None and file.exists():
        seen = _seen(file) | {name: each for name, each in seen.items() if name in only}
    file.parent.mkdir(exist_ok=True)
    (file.parent / ".gitignore").write_text("*\n")
    file.write_bytes(msgspec.json.encode(seen))


def overtaken(folder: Path, namespace_id: str, remote: Remote, steps: list[Step]) -> list[str]:
    """Return the resources that the steps would change and that have changed since they were last seen."""
    file = _file(folder, namespace_id)
    if not file.exists():
        return []
    seen, now = _seen(file), remote.fingerprints()
    return sorted({step.resource for step in steps if seen.get(step.resource) != now.get(step.resource)})
