"""Verifying an upload. The checks run in the order that the format lays down, which decides the error code."""

import re
from typing import TypeVar

import msgspec
from msgspec import Struct

from signoff_core.model import limits
from signoff_core.packages import container
from signoff_core.packages.archive import MIB, unpack
from signoff_core.packages.canonical import canonical, sha256, without_lone_surrogates
from signoff_core.packages.container import CHECKSUMS, MANIFEST, Manifest, ManifestItem, Payload
from signoff_core.packages.errors import Fault

T = TypeVar("T")

# Far above what any workflow that fits an installation needs, and low enough to parse in little memory.
_INDEX_BYTES = 64 * 1024
_PAYLOAD_BYTES = 4 * MIB
_GRAPH_CHARACTERS = MIB

_PAYLOAD_PATH = re.compile(r"workflows/[^/]+\.json")
_HASH = re.compile(r"sha256:[0-9a-f]{64}")
_UNSAFE_IN_ID = re.compile(r"[/\\\x00-\x1f\x7f-\x9f]")


class Package(Struct, frozen=True):
    manifest: Manifest
    payload: Payload
    """With its id and name trimmed and its graph in canonical form."""

    @property
    def item(self) -> ManifestItem:
        return self.manifest.items[0]


def read_package(upload: bytes) -> Package:
    files = unpack(upload)
    for name in (MANIFEST, CHECKSUMS):
        if name not in files:
            raise Fault.UNSUPPORTED_FORMAT.error(f"The archive is not a workflow package: it has no {name}")
    manifest = _read_manifest(files[MANIFEST])
    item = manifest.items[0]
    if item.path not in files or not _PAYLOAD_PATH.fullmatch(item.path):
        raise Fault.INVALID_ARCHIVE.error("The manifest's item is not a .json file in the archive's workflows folder")
    if len(files) != 3:
        raise Fault.INVALID_ARCHIVE.error("The archive holds a file that its manifest does not declare")
    _check_sums(files, item)
    payload = _read_payload(files[item.path], item)
    return Package(manifest, msgspec.structs.replace(payload, graph_json=_read_graph(payload.graph_json, item)))


def is_safe_id(workflow_id: str) -> bool:
    return bool(workflow_id) and not _UNSAFE_IN_ID.search(workflow_id)


def _decode(content: bytes, kind: type[T], most_bytes: int, fault: Fault, what: str) -> T:
    if len(content) > most_bytes:
        raise fault.error(f"{what} passes the limit of {most_bytes // 1024} KiB")
    try:
        return msgspec.json.decode(without_lone_surrogates(content.decode()), type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise fault.error(f"{what} cannot be read: {str(error)[:200]}") from None


def _read_manifest(content: bytes) -> Manifest:
    manifest = _decode(content, Manifest, _INDEX_BYTES, Fault.INVALID_MANIFEST, "The manifest")
    if (manifest.package_format, manifest.format_version) != (container.PACKAGE_FORMAT, container.FORMAT_VERSION):
        raise Fault.INVALID_MANIFEST.error(
            f"The manifest must state package_format {container.PACKAGE_FORMAT} "
            f"and format_version {container.FORMAT_VERSION}"
        )
    if not manifest.package_id.strip() or not manifest.items:
        raise Fault.INVALID_MANIFEST.error("The manifest needs a package_id and one item")
    if len(manifest.items) > 1 or manifest.items[0].type != "workflow":
        raise Fault.MULTIPLE_WORKFLOWS.error("A package holds exactly one item, of type workflow")
    return manifest


def _check_sums(files: dict[str, bytes], item: ManifestItem) -> None:
    expected = sorted(container.checksum_line(name, files[name]).encode() for name in (MANIFEST, item.path))
    stated = sorted(line.strip() for line in files[CHECKSUMS].strip().split(b"\n", 2))
    if stated != expected:
        raise Fault.CHECKSUM_MISMATCH.error(f"{CHECKSUMS} does not match the files. Export the package again")
    if item.content_hash != sha256(files[item.path]):
        raise Fault.CHECKSUM_MISMATCH.error("The manifest's content_hash does not match the workflow")
    if not _HASH.fullmatch(item.graph_hash):
        raise Fault.CHECKSUM_MISMATCH.error("The manifest's graph_hash is not sha256: and 64 lower-case hex digits")


def _read_payload(content: bytes, item: ManifestItem) -> Payload:
    payload = _decode(content, Payload, _PAYLOAD_BYTES, Fault.WORKFLOW_INVALID, "The workflow")
    payload = msgspec.structs.replace(payload, id=payload.id.strip(), name=payload.name.strip())
    if not (payload.id and payload.name and payload.graph_json.strip()) or payload.version < 1:
        raise Fault.WORKFLOW_INVALID.error("The workflow needs an id, a name, a graph_json and a version of 1 or more")
    if not is_safe_id(payload.id):
        raise Fault.INVALID_MANIFEST.error("The workflow's id holds a slash or a control character")
    if (payload.id, payload.version) != (item.source_id, item.source_revision):
        raise Fault.INVALID_MANIFEST.error("The manifest's source_id and source_revision are not the workflow's")
    return payload


def _read_graph(text: str, item: ManifestItem) -> str:
    # An escape such as \u003c counts as the one character that it stands for.
    if len(text) - 5 * text.count("\\u") > _GRAPH_CHARACTERS:
        raise Fault.WORKFLOW_INVALID.error(
            f"The workflow passes the limit of {limits.SPECIFICATION_BYTES // 1024} KiB for a specification"
        )
    try:
        graph = canonical(text)
    except RecursionError:
        raise Fault.WORKFLOW_INVALID.error(f"The graph passes the nesting limit of {limits.JSON_DEPTH}") from None
    except ValueError as error:
        raise Fault.CHECKSUM_MISMATCH.error(f"The workflow's graph_json is not JSON: {error}") from None
    if sha256(graph.encode()) != item.graph_hash:
        raise Fault.CHECKSUM_MISMATCH.error("The manifest's graph_hash does not match the graph")
    return graph
