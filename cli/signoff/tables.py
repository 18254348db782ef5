"""`python -m signoff.tables` rewrites the console's copy of the server's rules, settings and defaults."""

import json
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from msgspec import Meta, structs

from signoff_core.checks.idle import IDLE
from signoff_core.conditions import clauses, text, tree
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.model.specification import Settings, Specification
from signoff_core.process.nodes import EMPTY_ASSIGNEE_WORDS, SHAPES
from signoff_core.process.rules import (
    CHOICES,
    FORMS,
    FROM_DATA,
    HIGHEST_LEVEL,
    IN_TURN,
    LEADER_CHAINS,
    WITH_FORMULA,
    Strategy,
)
from signoff_core.services.definitions import drafts
from signoff_core.services.definitions.grants import SUBJECTS

TABLES = Path(__file__).parents[2] / "console" / "src" / "graph" / "tables.json"


def generate() -> str:
    tables = {
        "rules": {
            # A rule's first word says what its ids name, as in `dept-leader:sales`.
            strategy: {
                "ids": strategy.partition("-")[0] if form.ids else None,
                "formula": strategy in WITH_FORMULA,
                "inTurn": strategy in IN_TURN,
                "level": form.level,
                "grantSubject": strategy in SUBJECTS,
                "chain": strategy in (*LEADER_CHAINS, Strategy.STARTER_MANAGERS),
                "chosen": strategy in CHOICES,
                "fromData": strategy in FROM_DATA,
            }
            for strategy, form in FORMS.items()
        },
        "highestLevel": HIGHEST_LEVEL,
        "emptyAssigneeWords": EMPTY_ASSIGNEE_WORDS,
        "operators": clauses.OPERATORS,
        "keywords": sorted(text.KEYWORDS),
        "starterFacts": tree.PERSON_FACTS,
        "shapes": {shape: _keys(kind) for shape, kind in SHAPES.items()},
        "idle": {
            kind.shape: [
                {"when": [test._asdict() for test in rule.when], "keys": rule.keys, "actions": rule.actions}
                for rule in rules
            ]
            for kind, rules in IDLE.items()
        },
        "specification": _keys(Specification),
        "settings": _keys(Settings),
        "draftDefaults": drafts.DEFAULTS,
    }
    return json.dumps(exact.to_json(tables), indent=1) + "\n"


def _keys(kind: type) -> JsonObject:
    """Each key of a struct with its default, choices and bounds, where it has them."""
    return {field.encode_name: {**_default(field), **_limits(field.type)} for field in structs.fields(kind)}


def _default(field: structs.FieldInfo) -> JsonObject:
    return {"default": field.default} if isinstance(field.default, str | int) else {}


def _limits(annotation: Any) -> JsonObject:
    """Look through unions and containers, so that a list's choices are those of its items."""
    if get_origin(annotation) is Literal:
        return {"choices": get_args(annotation)}
    if isinstance(annotation, Meta) and annotation.le is not None:
        return {"min": annotation.ge, "max": annotation.le}
    return {key: value for part in get_args(annotation) for key, value in _limits(part).items()}


if __name__ == "__main__":
    TABLES.write_text(generate(), encoding="utf-8")
