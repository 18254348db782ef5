"""Files attached to a request."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from signoff_core.model import limits
from signoff_core.wire import patterns
from signoff_core.wire.common import Strict


class NewAttachment(Strict, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=255), patterns.FILE_NAME]
    size: Annotated[int, Meta(ge=1, le=limits.ATTACHMENT_BYTES)]


class Upload(Struct):
    """POST a multipart form to `url`, with `fields` first and the content as `file`. Then complete it."""

    id: str
    url: str
    fields: dict[str, str]
    deduplicated: bool


class UploadedFile(Struct):
    """Give `id` as the value of an `attachment` field, or in a start's `attachments`, before `expires_at`."""

    id: str
    name: str
    size: int
    sha256: str
    expires_at: datetime
    deduplicated: bool


class Attachment(Struct):
    """`field` is the top-level field that the file was put in, if any."""

    id: str
    name: str
    size: int
    sha256: str
    added_by: str | None
    added_at: datetime
    field: str | None = None


class AttachmentResult(Struct):
    attachment: Attachment
    deduplicated: bool


class Download(Struct):
    """The address needs no token, and works for five minutes."""

    attachment: Attachment
    url: str
