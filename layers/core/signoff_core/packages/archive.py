"""Unpacking an upload, within limits. No message repeats an entry's name, which the uploader chose."""

import io
import posixpath
import stat
import zipfile
import zlib

from signoff_core.model.messages import Message, msg
from signoff_core.packages.errors import Fault

MIB = 1024 * 1024
UPLOAD_BYTES = 10 * MIB
UNPACKED_BYTES = 20 * MIB
MOST_ENTRIES = 1000

_DIRECTORY_RECORD = b"PK\x01\x02"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)


def unpack(upload: bytes) -> dict[str, bytes]:
    if not upload:
        raise Fault.FILE_REQUIRED.error(msg("package.empty"))
    check_size(len(upload))
    # zipfile builds an object for every record before it can be asked how many there are.
    if upload.count(_DIRECTORY_RECORD) > MOST_ENTRIES:
        raise Fault.INVALID_ARCHIVE.error(msg("package.many_entries", most=MOST_ENTRIES))
    try:
        with zipfile.ZipFile(io.BytesIO(upload)) as archive:
            entries = archive.infolist()
            _check_entries(entries)
            return {entry.filename: _read(archive, entry) for entry in entries}
    except _UNREADABLE:
        raise Fault.INVALID_ARCHIVE.error(msg("package.not_zip")) from None


def check_size(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise Fault.FILE_TOO_LARGE.error(msg("package.too_large", most=UPLOAD_BYTES))


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    for position, entry in enumerate(entries, 1):
        if fault := _fault_of(entry):
            raise Fault.INVALID_ARCHIVE.error(msg("package.bad_entry", position=position, fault=fault))
    if len({entry.filename for entry in entries}) < len(entries):
        raise Fault.INVALID_ARCHIVE.error(msg("package.same_name"))
    if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
        raise Fault.INVALID_ARCHIVE.error(msg("package.unpacked_too_large", most=UNPACKED_BYTES))


def _fault_of(entry: zipfile.ZipInfo) -> Message | None:
    name = entry.orig_filename
    if name.endswith("/") or name.startswith("__MACOSX/"):
        return msg("package.entry_folder")
    if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
        return msg("package.entry_not_file")
    if name != entry.filename or "\\" in name or name != posixpath.normpath(name) or name.split("/")[0] in ("", ".."):
        return msg("package.entry_path")
    # zipfile unpacks the other methods with no bound on their output.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return msg("package.entry_compression")
    return None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Given a size, read() inflates no more than that, whatever the entry really holds.
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)
