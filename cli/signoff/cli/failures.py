"""The one place where an error becomes a message and an exit code."""

import shlex
from typing import Any

import typer
from typer.core import TyperGroup

from signoff.cli.output import say
from signoff_core.model.errors import SignoffError

FAILED = 1
OUTCOME_UNKNOWN = 3
HAS_CHANGES = 4


class ReportingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except SignoffError as error:
            raise typer.Exit(_report(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            say(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}", err=True)
            raise typer.Exit(FAILED) from error


def _report(error: SignoffError) -> int:
    from signoff.cli.problems import describe
    from signoff.client.errors import ApiError, CallError, HeldForReview

    if isinstance(error, HeldForReview):
        say(f"{error.message}.")
        return 0
    say(*(f"Error: {each}" for each in getattr(error, "mistakes", [error.message])), err=True)
    if isinstance(error, ApiError):
        say(*(f"  {each['name']}: {each['message']}" for each in error.details.get("weakens", ())), err=True)
        say(*describe(error.problems), err=True)
    if isinstance(error, CallError) and error.outcome_unknown and error.idempotency_key:
        key = shlex.quote(error.idempotency_key)
        say(f"It may have happened all the same. Its idempotency key is {key}: repeat it only under that.", err=True)
        return OUTCOME_UNKNOWN
    return FAILED
