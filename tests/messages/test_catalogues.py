"""Every message that the code can give is worded in both languages, from the parameters that it is given."""

import ast
import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from signoff_core.engine.events import AnyEvent
from signoff_core.model.messages import CATALOGUES, KEY_KINDS, MEASURED_KINDS, NAMED_KINDS, catalogue

ROOT = Path(__file__).parents[2]
AREAS = sorted(file.stem for file in CATALOGUES.glob("*.json"))
ENTRIES = {key: entry for area in AREAS for key, entry in catalogue(area).items()}
KINDS = NAMED_KINDS | KEY_KINDS | MEASURED_KINDS | {"", "titled"}
HAN = re.compile("[\u4e00-\u9fff]")


def placeholders(template):
    return {(name, kind) for _, name, kind, _ in Formatter().parse(template) if name is not None}


def names(template):
    return {name for name, kind in placeholders(template) if "|" not in kind}


def literals(node):
    """The ids that an argument can be: a literal, or a choice between literals."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value if isinstance(node, ast.Constant) else None]


@pytest.fixture(scope="module")
def uses():
    """The place, id and parameter names of each call of `msg`."""
    files = [file for folder in ("layers", "functions", "cli") for file in (ROOT / folder).rglob("*.py")]
    return [
        (f"{file.relative_to(ROOT)}:{call.lineno}", key, {keyword.arg for keyword in call.keywords})
        for file in files
        if "msg(" in (source := file.read_text())
        for call in ast.walk(ast.parse(source))
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "msg"
        for key in literals(call.args[0])
    ]


@pytest.mark.parametrize("area", AREAS)
def test_each_entry_has_both_languages_with_the_same_parameters(area):
    for key, entry in catalogue(area).items():
        assert re.fullmatch(rf"{area}\.[a-z0-9_]+", key)
        assert {"en", "zh"} <= set(entry) <= {"en", "zh", "api"}, key
        assert names(entry["en"]) == names(entry["zh"]), key
        assert HAN.search(entry["zh"]) or not re.search("[a-z]", re.sub(r"\{.*?\}", "", entry["en"])), key
        for _, kind in set().union(*map(placeholders, entry.values())):
            assert "|" in kind or kind.partition("/")[0] in KINDS, key


def test_each_message_is_in_a_catalogue_and_is_given_its_parameters(uses):
    assert [(place, key) for place, key, _ in uses if key not in ENTRIES] == []
    for place, key, given in uses:
        wanted = {name for template in ENTRIES[key].values() for name, _ in placeholders(template)}
        assert wanted <= given, f"{place} does not give {key} its {sorted(wanted - given)}"


def test_the_timeline_has_a_sentence_for_every_event():
    sentences = (ROOT / "console/src/desk/request/timelineMessages.ts").read_text()
    tags = [event.__struct_config__.tag for event in get_args(AnyEvent)]
    assert [tag for tag in tags if f"'{tag}':" not in sentences] == []
