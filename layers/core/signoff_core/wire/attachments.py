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
    """POST a multipart form to `url`, with `fields` first and the content as `file`. Then complete the attachment."""

    id: str
    url: str
    fields: dict[str, str]
    deduplicated: bool


class Attachment(Struct):
    id: str
    name: str
    size: int
    sha256: str
    added_by: str | None
    added_at: datetime


class AttachmentResult(Struct):
    attachment: Attachment
    deduplicated: bool


class Download(Struct):
    """The address needs no token, and works for five minutes."""

    attachment: Attachment
    url: str
