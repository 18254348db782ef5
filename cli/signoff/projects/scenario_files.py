"""What a file in a project's `tests/` holds."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AwareDatetime, BeforeValidator, Field, model_validator

from signoff_core.engine.state import Status
from signoff_core.model.actions import Action
from signoff_core.projects.model import Part, Text

_MINUTES = {"m": 1, "h": 60, "d": 1440, "w": 10080}
_MOST_YEARS = 10
_LENGTH = r"^\s*(\d{1,6}\s*[mhdw]\s*)+$"


class Act(Part):
    """A person's action on their task."""

    by: Text
    step: str | None = Field(default=None, description="The task's node, if the person has several.")
    comment: Text | None = None
    data: dict[str, Any] | None = None
    assignees: dict[str, list[Text]] | None = None
    user: Text | None = Field(default=None, description="For transfer and delegate.")
    users: list[Text] | None = Field(default=None, description="For add-signers, remove-signers and copy.")
    position: Literal["before", "after", "alongside"] | None = None
    target: str | None = Field(default=None, description="For return.")


class Result(Part):
    """What a worker reports."""

    queue: str
    output: Any = None
    message: str = "The worker failed"
    retry: bool = True


class Expectation(Part):
    waiting: list[Text] | None = Field(
        default=None, description="Exactly those who have an open task, in sub-processes too."
    )
    status: Status | None = None
    data: dict[str, Any] | None = Field(
        default=None, description="Values that the request has. Other fields may be anything."
    )
    incidents: list[str] | None = Field(default=None, description="The codes of the open incidents.")
    asked: dict[str, list[Text]] | None = Field(
        default=None, description="Each step that has given tasks, with its people."
    )


_Actor = Annotated[
    Act | None, BeforeValidator(lambda value: value if isinstance(value, dict) else {"by": value}, Act | str)
]
_Worker = Annotated[
    Result | None, BeforeValidator(lambda value: {"queue": value} if isinstance(value, str) else value, Result | str)
]


class Step(Part):
    """One thing that happens or is expected."""

    expect: Expectation | None = None
    advance: Annotated[str, Field(pattern=_LENGTH, description="Such as 3d, 4h or 1d 30m.")] | None = None
    finish: Literal["approve"] | None = Field(
        default=None, description="Everyone approves, workers finish and timers pass."
    )
    complete: _Worker = None
    fail: _Worker = None
    withdraw: _Actor = None
    approve: _Actor = None
    reject: _Actor = None
    claim: _Actor = None
    release: _Actor = None
    transfer: _Actor = None
    delegate: _Actor = None
    resolve: _Actor = None
    add_signers: _Actor = Field(default=None, alias="add-signers")
    remove_signers: _Actor = Field(default=None, alias="remove-signers")
    return_: _Actor = Field(default=None, alias="return")
    resubmit: _Actor = None
    recall: _Actor = None
    copy_: _Actor = Field(default=None, alias="copy")
    refused: Text | None = Field(
        default=None, description="The step must be refused, with this code or with these words."
    )

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.stated().keys() - {"refused"}) != 1:
            raise ValueError("A step does exactly one thing. Begin the next with a dash")
        if self.expect and not self.expect.stated():
            raise ValueError("This expects nothing")
        if blank := self.expect and sorted(self.expect.model_fields_set - self.expect.stated().keys()):
            raise ValueError(f"{blank[0]} has no value. To expect that there is none, write []")
        if self.minutes > _MOST_YEARS * 366 * _MINUTES["d"]:
            raise ValueError(f"A step advances {_MOST_YEARS} years at most")
        return self

    @property
    def action(self) -> tuple[Action, Act] | None:
        named = {info.alias or name: getattr(self, name) for name, info in type(self).model_fields.items()}
        return next(((action, named[action]) for action in get_args(Action) if named[action]), None)

    @property
    def minutes(self) -> int:
        return sum(int(amount) * _MINUTES[unit] for amount, unit in re.findall(r"(\d+)\s*(\w)", self.advance or ""))


class Start(Part):
    starter: Text | None = None
    input: Any = Field(default={})
    assignees: dict[str, list[Text]] | None = None


class Scenario(Start):
    name: Text
    at: AwareDatetime = Field(default=datetime(2027, 3, 1, 9, tzinfo=UTC), description="When it begins.")
    earlier: list[Start] = Field(default=[], description="Requests that are started first and left running.")
    refused: Text | None = Field(
        default=None, description="The start must be refused, with this code or with these words."
    )
    steps: list[Step] = Field(default=[])

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if bool(self.refused) == bool(self.steps):
            raise ValueError("A scenario has either steps or a refused start")
        return self


class ScenarioFile(Part):
    process: str
    scenarios: Annotated[list[Scenario], Field(min_length=1)]
