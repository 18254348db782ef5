"""The container's files, and writing them."""

import io
import stat
import zipfile

from msgspec import Struct

from signoff_core.model.times import to_datetime
from signoff_core.packages.canonical import in_field_order, sha256

PACKAGE_FORMAT = "cyberstrikeai.workflow-package"
FORMAT_VERSION = "1.0"
MANIFEST = "manifest.json"
CHECKSUMS = "checksums.sha256"
SUFFIX = ".csapkg.zip"

_UNIX = 3


class Payload(Struct, forbid_unknown_fields=True, frozen=True):
    """`workflows/<id>.json`. The order of the fields is part of the format."""

    id: str = ""
    name: str = ""
    description: str = ""
    version: int = 0
    graph_json: str = ""
    enabled: bool = False

    def encode(self) -> bytes:
        fields = {name: getattr(self, name) for name in self.__struct_fields__}
        return in_field_order({name: value for name, value in fields.items() if value or name != "description"})

    @property
    def content_hash(self) -> str:
        return sha256(self.encode())

    @property
    def graph_hash(self) -> str:
        return sha256(self.graph_json.encode())


class ManifestItem(Struct, forbid_unknown_fields=True, frozen=True):
    type: str = ""
    path: str = ""
    source_id: str = ""
    source_revision: int = 0
    content_hash: str = ""
    graph_hash: str = ""


class Manifest(Struct, forbid_unknown_fields=True, frozen=True):
    package_format: str = ""
    format_version: str = ""
    package_id: str = ""
    created_at: str = ""
    items: tuple[ManifestItem, ...] = ()


def write_package(payload: Payload, updated_at: int) -> bytes:
    """The archive. It depends on nothing but the arguments; `graph_json` must be canonical."""
    path = f"workflows/{payload.id}.json"
    content_hash = payload.content_hash
    manifest = Manifest(
        PACKAGE_FORMAT,
        FORMAT_VERSION,
        package_id=f"pkg_{_hex(content_hash)[:16]}",
        created_at=f"{to_datetime(updated_at):%Y-%m-%dT%H:%M:%SZ}",
        items=(ManifestItem("workflow", path, payload.id, payload.version, content_hash, payload.graph_hash),),
    )
    files = {MANIFEST: in_field_order(manifest), path: payload.encode()}
    buffer = io.BytesIO()
    # Stored, because deflate's output differs between builds of zlib, and the package's hash would with it.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_STORED) as archive:
        checksums = "".join(f"{checksum_line(name, content)}\n" for name, content in files.items())
        for name, content in {CHECKSUMS: checksums.encode(), **files}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def checksum_line(name: str, content: bytes) -> str:
    return f"{_hex(sha256(content))}  {name}"


def request_hash(
    inspection_id: str, action: str, new_workflow_id: str, confirm_overwrite: bool, new_name: str = ""
) -> str:
    """What tells a replayed import from another one under the same idempotency key."""
    request = {
        "confirm_overwrite": confirm_overwrite,
        "inspection_id": inspection_id.strip(),
        "resolution": {"action": action.strip(), "new_workflow_id": new_workflow_id.strip()},
        **({"new_name": new_name} if new_name else {}),
    }
    return sha256(in_field_order(request))


def _hex(named_hash: str) -> str:
    return named_hash.removeprefix("sha256:")
