"""Small builders for other engines' models."""

import json
from xml.sax.saxutils import escape

import pytest

from signoff_core.convert import NotConvertible, convert
from signoff_core.engine.flow import advance
from signoff_core.engine.steps import work
from tests.support.engine import Case

NAMESPACES = {
    "": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    ":f": "http://flowable.org/bpmn",
    ":c": "http://camunda.org/schema/1.0/bpmn",
    ":z": "http://camunda.org/schema/zeebe/1.0",
    ":di": "http://www.omg.org/spec/BPMN/20100524/DI",
}


def linked(*nodes):
    return {**nodes[0], "childNode": linked(*nodes[1:])} if nodes else None


def simple(*nodes, **envelope):
    tree = None
    for node in reversed([{"id": "StartUserNode", "type": 10}, *nodes, {"id": "EndEvent", "type": 1}]):
        tree = {**node, "childNode": tree}
    return json.dumps(
        {"key": "leave", "name": "Leave", "type": 20, "simpleModel": tree, **envelope}, ensure_ascii=False
    )


def approver(node_id, users=None, **settings):
    people = {"candidateStrategy": 30, "candidateParam": users or node_id}
    return {"id": node_id, "type": 11, "approveType": 1, "approveMethod": 4, **people, **settings}


def head(head_id, condition, *nodes):
    """A condition of None is the default branch, and a dict is the setting itself."""
    setting = {"conditionType": 1, "conditionExpression": condition, "defaultFlow": condition is None}
    stated = condition if isinstance(condition, dict) else setting
    return {"id": head_id, "type": 50, "conditionSetting": stated, "childNode": linked(*nodes)}


def block(kind, *heads, block_id="G"):
    return {"id": block_id, "type": kind, "conditionNodes": list(heads)}


def bpmn(*parts, after=""):
    """A process that already has the events `start` and `end`."""
    declared = " ".join(f'xmlns{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    body = '<startEvent id="start" f:initiator="me"/><endEvent id="end"/>' + "".join(parts)
    return f'<definitions {declared}><process id="p" name="P">{body}</process>{after}</definitions>'


def task(task_id, attributes=None, inside="", extensions=""):
    attributes = f'f:assignee="{task_id}"' if attributes is None else attributes
    return (
        f'<userTask id="{task_id}" {attributes}><extensionElements>{extensions}</extensionElements>{inside}</userTask>'
    )


def flow(source, target, condition=""):
    test = f"<conditionExpression>{escape(condition)}</conditionExpression>" if condition else ""
    return f'<sequenceFlow id="{source}-{target}" sourceRef="{source}" targetRef="{target}">{test}</sequenceFlow>'


def chain(*ids):
    return "".join(map(flow, ids, ids[1:]))


def converted(source, **options):
    conversion = convert(source, **options)
    assert conversion.problems == []
    return conversion


def run(source, data=None, *, answers=None, **options):
    return Case(converted(source, answers=answers).specification, data, **options)


def node(source, node_id, **options):
    nodes = converted(source, **options).specification["body"]["graph"]["nodes"]
    return next(each for each in nodes if each["id"] == node_id)


def notes(source, element, **options):
    return " | ".join(note.message for note in converted(source, **options).report if note.element == element)


def questions(source, **options):
    """The open ones, by id."""
    with pytest.raises(NotConvertible) as refusal:
        convert(source, **options)
    return {question.id: question for question in refusal.value.details["questions"] if question.answer is None}


def finish_work(case, output=None):
    """Complete every worker task, and those that follow it."""
    while waiting := [token.id for token in case.state.tokens if token.work]:
        case.command(lambda run: (work.complete(run, run.state.token(waiting[0]), output), advance(run)))
    return case


def obstacles(source):
    with pytest.raises(NotConvertible) as refusal:
        convert(source)
    return {note.element for note in refusal.value.details["report"] if note.kind == "blocked"}
