"""Verifying an upload. The checks run in the order that the format lays down, which decides the error code."""

import re
from typing import TypeVar

import msgspec
from msgspec import Struct

from signoff_core.model import limits
from signoff_core.model.messages import Message, msg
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
            raise Fault.UNSUPPORTED_FORMAT.error(msg("package.missing_file", name=name))
    manifest = _read_manifest(files[MANIFEST])
    item = manifest.items[0]
    if item.path not in files or not _PAYLOAD_PATH.fullmatch(item.path):
        raise Fault.INVALID_ARCHIVE.error(msg("package.item_path"))
    if len(files) != 3:
        raise Fault.INVALID_ARCHIVE.error(msg("package.undeclared"))
    _check_sums(files, item)
    payload = _read_payload(files[item.path], item)
    return Package(manifest, msgspec.structs.replace(payload, graph_json=_read_graph(payload.graph_json, item)))


def is_safe_id(workflow_id: str) -> bool:
    return bool(workflow_id) and not _UNSAFE_IN_ID.search(workflow_id)


def _decode(content: bytes, kind: type[T], most_bytes: int, fault: Fault, what: Message) -> T:
    if len(content) > most_bytes:
        raise fault.error(msg("package.part_too_large", what=what, most=most_bytes))
    try:
        return msgspec.json.decode(without_lone_surrogates(content.decode()), type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise fault.error(msg("package.part_unreadable", what=what, text=str(error)[:200])) from None


def _read_manifest(content: bytes) -> Manifest:
    manifest = _decode(content, Manifest, _INDEX_BYTES, Fault.INVALID_MANIFEST, msg("package.manifest"))
    if (manifest.package_format, manifest.format_version) != (container.PACKAGE_FORMAT, container.FORMAT_VERSION):
        raise Fault.INVALID_MANIFEST.error(
            msg("package.format", format=container.PACKAGE_FORMAT, version=container.FORMAT_VERSION)
        )
    if not manifest.package_id.strip() or not manifest.items:
        raise Fault.INVALID_MANIFEST.error(msg("package.no_item"))
    if len(manifest.items) > 1 or manifest.items[0].type != "workflow":
        raise Fault.MULTIPLE_WORKFLOWS.error(msg("package.several_items"))
    return manifest


def _check_sums(files: dict[str, bytes], item: ManifestItem) -> None:
    expected = sorted(container.checksum_line(name, files[name]).encode() for name in (MANIFEST, item.path))
    stated = sorted(line.strip() for line in files[CHECKSUMS].strip().split(b"\n", 2))
    if stated != expected:
        raise Fault.CHECKSUM_MISMATCH.error(msg("package.checksums", name=CHECKSUMS))
    if item.content_hash != sha256(files[item.path]):
        raise Fault.CHECKSUM_MISMATCH.error(msg("package.content_hash"))
    if not _HASH.fullmatch(item.graph_hash):
        raise Fault.CHECKSUM_MISMATCH.error(msg("package.hash_form"))


def _read_payload(content: bytes, item: ManifestItem) -> Payload:
    payload = _decode(content, Payload, _PAYLOAD_BYTES, Fault.WORKFLOW_INVALID, msg("package.workflow"))
    payload = msgspec.structs.replace(payload, id=payload.id.strip(), name=payload.name.strip())
    if not (payload.id and payload.name and payload.graph_json.strip()) or payload.version < 1:
        raise Fault.WORKFLOW_INVALID.error(msg("package.incomplete"))
    if not is_safe_id(payload.id):
        raise Fault.INVALID_MANIFEST.error(msg("package.unsafe_id"))
    if (payload.id, payload.version) != (item.source_id, item.source_revision):
        raise Fault.INVALID_MANIFEST.error(msg("package.other_source"))
    return payload


def _read_graph(text: str, item: ManifestItem) -> str:
    # An escape such as \u003c counts as the one character that it stands for.
    if len(text) - 5 * text.count("\\u") > _GRAPH_CHARACTERS:
        raise Fault.WORKFLOW_INVALID.error(msg("package.process_too_large", most=limits.SPECIFICATION_BYTES))
    try:
        graph = canonical(text)
    except RecursionError:
        raise Fault.WORKFLOW_INVALID.error(msg("package.too_deep", most=limits.JSON_DEPTH)) from None
    except ValueError as error:
        raise Fault.CHECKSUM_MISMATCH.error(msg("package.graph_not_json", text=str(error))) from None
    if sha256(graph.encode()) != item.graph_hash:
        raise Fault.CHECKSUM_MISMATCH.error(msg("package.graph_hash"))
    return graph
