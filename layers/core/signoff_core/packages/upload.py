"""The archive inside a multipart form."""

import io

import multipart

from signoff_core.model.messages import msg
from signoff_core.packages.archive import UPLOAD_BYTES, check_size
from signoff_core.packages.errors import Fault

FIELD = "file"
_MOST_PARTS = 16


def file_of(body: bytes, content_type: str) -> bytes:
    check_size(len(body))
    media_type, parameters = multipart.parse_options_header(content_type)
    files = []
    if media_type == "multipart/form-data" and (boundary := parameters.get("boundary")):
        try:
            parts = multipart.MultipartParser(
                io.BytesIO(body), boundary, part_limit=_MOST_PARTS, spool_limit=UPLOAD_BYTES, memory_limit=UPLOAD_BYTES
            )
            files = [part.raw for part in parts if part.name == FIELD]
        except (ValueError, LookupError):
            raise Fault.FILE_REQUIRED.error(msg("package.upload_cut")) from None
    if len(files) != 1:
        raise Fault.FILE_REQUIRED.error(msg("package.one_file", name=FIELD))
    return bytes(files[0])
