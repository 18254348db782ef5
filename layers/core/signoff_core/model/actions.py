"""What a person can do with a task."""

from typing import Literal, TypeAlias

Action: TypeAlias = Literal[
    "approve",
    "reject",
    "claim",
    "release",
    "transfer",
    "delegate",
    "resolve",
    "add-signers",
    "remove-signers",
    "return",
    "resubmit",
    "recall",
    "copy",
]
