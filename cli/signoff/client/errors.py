"""What a call raises. All are a `SignoffError`."""

from typing import Any

from signoff.client.decoding import build
from signoff_core.model.errors import SignoffError
from signoff_core.model.problems import Problem
from signoff_core.wire.reviews import PendingChange


class UsageError(SignoffError):
    """The call could not be sent as it was written, so nothing happened."""

    status, code = 0, "USAGE"


class CallError(SignoffError):
    idempotency_key: str | None = None
    """The key that the command was sent under, if it has one."""

    @property
    def outcome_unknown(self) -> bool:
        """The command may have happened. Repeating it under the same key is safe, and under a new one is not."""
        return not 400 <= self.status < 500


class NetworkError(CallError):
    """No reply came, or none that Signoff could have sent."""

    status, code = 0, "NETWORK"


class Unreachable(NetworkError):
    """No connection was made, so this call did nothing."""

    code = "UNREACHABLE"

    @property
    def outcome_unknown(self) -> bool:
        return False


class ApiError(CallError):
    """The service answered with an error."""

    request_id: str | None = None

    @property
    def problems(self) -> list[Problem]:
        found: list[Problem] = build(self.details.get("problems", []), list[Problem])
        return found


class InvalidArgument(ApiError):
    status, code = 400, "INVALID_ARGUMENT"


class Unauthenticated(ApiError):
    status, code = 401, "UNAUTHENTICATED"


class PermissionDenied(ApiError):
    status, code = 403, "PERMISSION_DENIED"


class NotFound(ApiError):
    status, code = 404, "NOT_FOUND"


class Conflict(ApiError):
    status, code = 409, "STATE_CONFLICT"


class IdempotencyConflict(Conflict):
    """The key was used for another command."""

    code = "IDEMPOTENCY_CONFLICT"


class Unavailable(ApiError):
    status, code = 503, "UNAVAILABLE"


_BY_STATUS = {
    kind.status: kind for kind in (InvalidArgument, Unauthenticated, PermissionDenied, NotFound, Conflict, Unavailable)
}


def refusal(status: int, envelope: Any) -> ApiError:
    """Read any of the three error envelopes, or the bare status of something in between, such as a gateway."""
    code: str | None
    request_id = None
    match envelope:
        case {"error": {"code": str(code), "message": str(message)} as stated}:
            details, request_id = stated.get("details"), envelope.get("request_id")
        case {"code": int(), "message": str(message)}:
            code, details = None, envelope.get("data")
        case _:
            code, message, details = None, f"The server answered with HTTP status {status}", None
    kind = IdempotencyConflict if code == IdempotencyConflict.code else _BY_STATUS.get(status, ApiError)
    error = kind(message, code=code or (f"HTTP_{status}" if kind is ApiError else None))
    error.status, error.request_id = status, request_id
    error.details = details if isinstance(details, dict) else {}
    return error


class HeldForReview(SignoffError):
    """Nothing has changed yet. The resource is reviewed, and `change` names the request that was opened."""

    status, code = 202, "HELD_FOR_REVIEW"

    def __init__(self, change: PendingChange) -> None:
        super().__init__(f"Nothing has changed yet. The change waits for its review, in request {change.number}")
        self.change = change
