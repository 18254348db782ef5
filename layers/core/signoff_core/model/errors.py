"""Refusals that a caller is meant to see."""

from typing import Any

from signoff_core.model.messages import Message, msg


class SignoffError(Exception):
    status = 500
    code = "INTERNAL"

    def __init__(self, message: Message | str, *, code: str | None = None, **details: Any) -> None:
        """`field=` among the details is the dotted path of the input at fault, which the console marks."""
        self.msg = msg("common.text", text=message) if isinstance(message, str) else message
        self.message = self.msg.sentence()
        super().__init__(self.message)
        self.code = code or self.code
        self.details = details


class InvalidArgument(SignoffError):
    status, code = 400, "INVALID_ARGUMENT"


class Unauthenticated(SignoffError):
    status, code = 401, "UNAUTHENTICATED"


class PermissionDenied(SignoffError):
    status, code = 403, "PERMISSION_DENIED"


class NotFound(SignoffError):
    status, code = 404, "NOT_FOUND"


class MethodNotAllowed(SignoffError):
    status, code = 405, "METHOD_NOT_ALLOWED"


class StateConflict(SignoffError):
    status, code = 409, "STATE_CONFLICT"


class IdempotencyConflict(SignoffError):
    status, code = 409, "IDEMPOTENCY_CONFLICT"


class BodyTooLarge(SignoffError):
    status, code = 413, "BODY_TOO_LARGE"


class UnsupportedMediaType(SignoffError):
    status, code = 415, "UNSUPPORTED_MEDIA_TYPE"


class Unprocessable(SignoffError):
    status, code = 422, "UNPROCESSABLE"


class Unavailable(SignoffError):
    """The command may or may not have happened: repeat it under the same idempotency key."""

    status, code = 503, "UNAVAILABLE"
