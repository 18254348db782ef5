"""The package routes' error codes."""

from enum import Enum
from typing import Any

from signoff_core.model.errors import InvalidArgument, NotFound, SignoffError, StateConflict, Unprocessable
from signoff_core.model.messages import Message


class Fault(Enum):
    FILE_REQUIRED = Unprocessable, "WFPKG_FILE_REQUIRED"
    FILE_TOO_LARGE = Unprocessable, "WFPKG_FILE_TOO_LARGE"
    INVALID_ARCHIVE = Unprocessable, "WFPKG_INVALID_ARCHIVE"
    UNSUPPORTED_FORMAT = Unprocessable, "WFPKG_UNSUPPORTED_FORMAT"
    INVALID_MANIFEST = Unprocessable, "WFPKG_INVALID_MANIFEST"
    MULTIPLE_WORKFLOWS = Unprocessable, "WFPKG_MULTIPLE_WORKFLOWS"
    CHECKSUM_MISMATCH = Unprocessable, "WFPKG_CHECKSUM_MISMATCH"
    WORKFLOW_INVALID = Unprocessable, "WFPKG_WORKFLOW_INVALID"
    INVALID_ACTION = Unprocessable, "WFPKG_INVALID_ACTION"
    INVALID_RENAME_ID = Unprocessable, "WFPKG_INVALID_RENAME_ID"
    IDEMPOTENCY_KEY_REQUIRED = InvalidArgument, "WFPKG_IDEMPOTENCY_KEY_REQUIRED"
    WORKFLOW_NOT_FOUND = NotFound, "WFPKG_WORKFLOW_NOT_FOUND"
    INSPECTION_NOT_FOUND = NotFound, "WFPKG_INSPECTION_NOT_FOUND"
    INSPECTION_EXPIRED = StateConflict, "WFPKG_INSPECTION_EXPIRED"
    INSPECTION_CONSUMED = StateConflict, "WFPKG_INSPECTION_CONSUMED"
    IDEMPOTENCY_KEY_REUSED = StateConflict, "WFPKG_IDEMPOTENCY_KEY_REUSED"
    ID_CONFLICT = StateConflict, "WFPKG_ID_CONFLICT"
    OVERWRITE_CONFIRMATION_REQUIRED = StateConflict, "WFPKG_OVERWRITE_CONFIRMATION_REQUIRED"
    CONFLICT_CHANGED = StateConflict, "WFPKG_CONFLICT_CHANGED"
    EXPORT_FAILED = SignoffError, "WFPKG_EXPORT_FAILED"
    IMPORT_FAILED = SignoffError, "WFPKG_IMPORT_FAILED"

    def __init__(self, kind: type[SignoffError], code: str) -> None:
        self.kind = kind
        self.code = code

    def error(self, message: Message, **details: Any) -> SignoffError:
        return self.kind(message, code=self.code, **details)
