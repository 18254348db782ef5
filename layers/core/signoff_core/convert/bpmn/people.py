"""Who gets a user task in plain BPMN."""

import re

from signoff_core.conditions import to_text, tree
from signoff_core.convert import expressions, vocabulary
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.model.messages import Message, msg

_PERFORMER = re.compile(r"(user|group)\((.*)\)")
_PICKS_PEOPLE = re.compile(r"assign|candidate|owner|approver|identitylink", re.IGNORECASE)
# A comma inside an expression does not part two names.
_ITEM = re.compile(r"(?:[$#]\{[^{}]*\}|[^,])+")


def assignees(reading: Reading, task: Element, loop: Element | None) -> list[str]:
    """The task's rules. A person is asked where it names nobody, or where code chose its people."""
    suggested = lane_choice(reading, task)
    try:
        rules = [_looped_rule(reading, task, loop)] if loop else _rules_of(reading, task)
    except Unsupported as obstacle:
        answer = reading.sketch.questions.assignee(task.id, obstacle.reason, suggested)
        return [answer] if answer else []
    if not (listeners := [each for each in task.extensions("taskListener") if _may_pick_people(each)]):
        return rules
    reason = msg("convert.listener_picks_people", code=excerpt(code_of(listeners[0])))
    answer = reading.sketch.questions.assignee(
        task.id, reason, {"keep": msg("convert.choice_keep", rules=rules)} | suggested
    )
    return rules if answer in (None, "keep") else [str(answer)]


def lane_choice(reading: Reading, task: Element) -> dict[str, Message]:
    lane = reading.lanes.get(task.id, "").replace(",", " ")
    return {f"group:{lane}": msg("convert.choice_lane", lane=lane)} if lane.strip() else {}


def is_starter(rules: list[str]) -> bool:
    """Also for a variable such as `applyUserId`, which the application sets to the starter's id."""
    return rules == ["starter"] or (
        len(rules) == 1 and rules[0].startswith("expr:") and vocabulary.names_starter(rules[0][5:])
    )


def code_of(listener: Element) -> str:
    return " ".join([*(value for key, value in listener.xml.items() if key != "event"), listener.text]).strip()


def _may_pick_people(listener: Element) -> bool:
    """A class or a bean that runs when the task is made can do so without saying it."""
    event = listener.get("event") or "all"
    unseen = any(listener.get(key) for key in ("class", "delegateExpression", "expression"))
    speaks = bool(_PICKS_PEOPLE.search(code_of(listener)))
    return (event in ("create", "all") and unseen) or (event not in ("complete", "delete") and speaks)


def _rules_of(reading: Reading, task: Element) -> list[str]:
    """An assignee has the task alone; candidates have it only where there is none."""
    assignee = _stated(task, "assignee") or ",".join(_performers(task, "humanPerformer"))
    candidates = [("user", item) for item in _items(_stated(task, "candidateUsers"))]
    candidates += [("group", item) for item in _items(_stated(task, "candidateGroups"))]
    for item in _performers(task, "potentialOwner"):
        named = _PERFORMER.fullmatch(item)
        candidates.append((named[1], named[2].strip()) if named else ("group", item))
    resources = _resources(reading, task)
    if assignee:
        candidates, unused = [("user", item) for item in _items(assignee)], [name for _, name in candidates]
        reading.sketch.report.left_out(
            task.id, (msg("convert.unused_candidate", name=excerpt(name)) for name in unused)
        )
    if not candidates and resources:
        reading.sketch.report.changed(task.id, msg("convert.resource_is_group", names=resources))
        candidates = [("group", name) for name in resources]
    else:
        reading.sketch.report.left_out(
            task.id, (msg("convert.unused_resource", name=excerpt(name)) for name in resources)
        )
    if not candidates:
        raise Unsupported(msg("convert.names_nobody"))
    return list(dict.fromkeys(_rule(reading, task, kind, name) for kind, name in candidates))


def _looped_rule(reading: Reading, task: Element, loop: Element) -> str:
    """A multi-instance task whose assignee is each member of a collection."""
    holders = loop.extensions("loopCharacteristics")
    collection = loop.setting("collection") or loop.child_text("loopDataInputRef")
    member = loop.setting("elementVariable") or next((i.get("name") for i in loop.children("inputDataItem")), "")
    if holders:
        collection, member = holders[0].get("inputCollection"), holders[0].get("inputElement")
    assignee = _stated(task, "assignee")
    if not collection or not assignee or expressions.parse(assignee) != tree.Field((member,)):
        raise Unsupported(msg("convert.repeats_otherwise"))
    return f"expr:{to_text(reading.translate(task.id, collection))}"


def _stated(task: Element, name: str) -> str:
    return task.setting(name) or next((each.get(name) for each in task.extensions("assignmentDefinition")), "")


def _items(text: str) -> list[str]:
    items = [text] if text.startswith("=") else _ITEM.findall(text)
    return [item.strip() for item in items if item.strip()]


def _performers(task: Element, tag: str) -> list[str]:
    texts = [role.child_text("resourceAssignmentExpression") for role in task.children(tag)]
    return [item for text in texts for item in _items(text)]


def _resources(reading: Reading, task: Element) -> list[str]:
    roles = task.children("potentialOwner", "humanPerformer", "performer")
    ids = [ref for role in roles if (ref := role.child_text("resourceRef"))]
    names = {each.id: each.get("name") for each in reading.definitions.children("resource")} if ids else {}
    return [names.get(ref) or ref for ref in ids]


def _rule(reading: Reading, task: Element, kind: str, name: str) -> str:
    if not expressions.is_expression(name):
        return f"{kind}:{name}"
    expr = reading.translate(task.id, name)
    if isinstance(expr, tree.Const) and expr.value is not None:
        return f"{kind}:{expr.value}"
    if kind == "group":
        return _group_rule(name, expr)
    return "starter" if expr == tree.Fact("starter", "id") else f"expr:{to_text(expr)}"


def _group_rule(source: str, expr: tree.Expr) -> str:
    match expr:
        case tree.Field(path) if not re.search("[,:]", ".".join(path)):
            return f"field-group:{'.'.join(path)}"
        case tree.Items(parts) if parts and all(isinstance(part, tree.Const) for part in parts):
            return "group:" + ",".join(str(part.value) for part in parts if isinstance(part, tree.Const))
    raise Unsupported(msg("convert.groups_computed", text=excerpt(source)))
