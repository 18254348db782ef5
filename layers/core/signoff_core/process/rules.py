"""Assignee rules, such as `role:finance` or `dept-leader:sales:2`."""

from enum import StrEnum
from typing import Literal, NamedTuple

from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.process.formula import Formula

HIGHEST_LEVEL = 32


class Strategy(StrEnum):
    USER = "user"
    ROLE = "role"
    POST = "post"
    GROUP = "group"
    DEPT = "dept"
    DEPT_TREE = "dept-tree"
    DEPT_LEADER = "dept-leader"
    DEPT_LEADERS = "dept-leaders"
    STARTER = "starter"
    STARTER_LEADER = "starter-leader"
    STARTER_LEADERS = "starter-leaders"
    STARTER_MANAGER = "starter-manager"
    STARTER_MANAGERS = "starter-managers"
    STARTER_MANAGERS_UNTIL = "starter-managers-until"
    STARTER_CHOICE = "starter-choice"
    APPROVER_CHOICE = "approver-choice"
    FIELD = "field"
    FIELD_DEPT_LEADER = "field-dept-leader"
    FIELD_GROUP = "field-group"
    EXPR = "expr"
    TABLE = "table"


class Form(NamedTuple):
    ids: bool
    level: Literal["never", "optional", "required"]
    by_position: bool
    """Whether it picks people for where they sit, so that it can be worked out again when one leaves."""
    example: str


FORMS = {
    Strategy.USER: Form(True, "never", False, "user:ann,bob"),
    Strategy.ROLE: Form(True, "never", True, "role:finance"),
    Strategy.POST: Form(True, "never", True, "post:cfo"),
    Strategy.GROUP: Form(True, "never", True, "group:audit"),
    Strategy.DEPT: Form(True, "never", True, "dept:sales"),
    Strategy.DEPT_TREE: Form(True, "never", True, "dept-tree:sales"),
    Strategy.DEPT_LEADER: Form(True, "optional", True, "dept-leader:sales:2"),
    Strategy.DEPT_LEADERS: Form(True, "required", True, "dept-leaders:sales:3"),
    Strategy.STARTER: Form(False, "never", False, "starter"),
    Strategy.STARTER_LEADER: Form(False, "optional", True, "starter-leader:2"),
    Strategy.STARTER_LEADERS: Form(False, "required", True, "starter-leaders:3"),
    Strategy.STARTER_MANAGER: Form(False, "optional", True, "starter-manager:2"),
    Strategy.STARTER_MANAGERS: Form(False, "required", True, "starter-managers:3"),
    Strategy.STARTER_MANAGERS_UNTIL: Form(
        False, "never", False, "starter-managers-until:$approver.attributes.limit >= amount"
    ),
    Strategy.STARTER_CHOICE: Form(False, "never", False, "starter-choice"),
    Strategy.APPROVER_CHOICE: Form(False, "never", False, "approver-choice"),
    Strategy.FIELD: Form(True, "never", False, "field:reviewers"),
    Strategy.FIELD_DEPT_LEADER: Form(True, "optional", True, "field-dept-leader:cost_centre:2"),
    Strategy.FIELD_GROUP: Form(True, "never", True, "field-group:reviewing_groups"),
    Strategy.EXPR: Form(False, "never", False, 'expr:amount > 100 ? "ann" : "bob"'),
    Strategy.TABLE: Form(True, "never", True, "table:doa"),
}


CHOICES = (Strategy.STARTER_CHOICE, Strategy.APPROVER_CHOICE)
FROM_FIELDS = (Strategy.FIELD, Strategy.FIELD_DEPT_LEADER, Strategy.FIELD_GROUP)
FROM_DATA = (*FROM_FIELDS, Strategy.EXPR)
MANAGERS = (Strategy.STARTER_MANAGER, Strategy.STARTER_MANAGERS, Strategy.STARTER_MANAGERS_UNTIL)
IN_TURN = (Strategy.STARTER_MANAGERS, Strategy.STARTER_MANAGERS_UNTIL, Strategy.TABLE)
WITH_FORMULA = (Strategy.EXPR, Strategy.STARTER_MANAGERS_UNTIL)
CHANGING_WITH_DATA = (*FROM_DATA, Strategy.STARTER_MANAGERS_UNTIL, Strategy.TABLE)
LEADER_CHAINS = (Strategy.DEPT_LEADERS, Strategy.STARTER_LEADERS, Strategy.FIELD_DEPT_LEADER)
"""The rules that give the leaders of every level up to theirs."""


class Rule:
    """`ids` are user, role, post, group, department or table ids, or dotted field paths."""

    __slots__ = ("formula", "ids", "level", "strategy", "text")

    def __init__(self, text: Json) -> None:
        """Raises `ValueError` with the reason when the text is not a rule."""
        if not isinstance(text, str):
            raise ValueError(msg("setting.rule_not_text"))
        name, _, rest = text.strip().partition(":")
        if name not in FORMS:
            raise ValueError(msg("setting.not_rule", text=text, known=", ".join(FORMS)))
        self.text = text
        self.strategy = Strategy(name)
        self.formula = Formula(rest) if self.strategy in WITH_FORMULA else None
        self.ids, self.level = ((), 1) if self.formula else _arguments(text, rest, FORMS[self.strategy])

    @property
    def asks_in_turn(self) -> bool:
        """Return whether the rule gives people who are asked in turn, unless the step states a mode."""
        return self.strategy in IN_TURN or (self.strategy in LEADER_CHAINS and self.level > 1)

    @property
    def authority(self) -> Formula | None:
        """Return the condition that the holder of the rule's last vote must meet."""
        return self.formula if self.strategy is Strategy.STARTER_MANAGERS_UNTIL else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


def _arguments(text: str, rest: str, form: Form) -> tuple[tuple[str, ...], int]:
    if form.level == "never":
        names, level = rest, ""
    else:
        names, _, level = rest.partition(":") if form.ids else ("", "", rest)
    ids = tuple(name.strip() for name in names.split(",")) if names else ()
    if bool(ids) != form.ids or "" in ids or (form.level == "required" and not level):
        raise ValueError(msg("setting.rule_incomplete", text=text, example=form.example))
    if level and not (level.strip().isdecimal() and 1 <= int(level) <= HIGHEST_LEVEL):
        raise ValueError(msg("setting.rule_level", text=text, most=HIGHEST_LEVEL))
    return ids, int(level or 1)
