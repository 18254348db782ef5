"""What the designer asks about a draft: its conditions as rows, renamed fields, and what publishing would change."""

from pathlib import Path

import pytest

from signoff_core.model import exact
from tests.definitions.helpers import DESIGNS, V1, designer, draw, fields, grant, one_step
from tests.support.graphs import Graph

# The console's tests write each of these groups as the same text.
BUILT = exact.loads((Path(__file__).parents[2] / "console/src/graph/conditions.cases.json").read_bytes())


def parsed(site, source):
    return site.post("/v1/validate/conditions", {"conditions": [source]}).data["conditions"][0]


def untagged(clause):
    parts = {"parts": [untagged(part) for part in clause["parts"]]} if clause["kind"] == "group" else {}
    return {key: value for key, value in clause.items() if key != "kind"} | parts


@pytest.mark.parametrize(("text", "group"), BUILT)
def test_what_the_builder_writes_parses_as_its_rows(site, text, group):
    assert untagged(parsed(site, text)["group"]) == group


def test_every_spelling_gives_the_same_rows(site):
    tree = {"and": [{"field": "a", "op": ">", "value": 1}, {"not": {"field": "b", "op": "==", "value": "x"}}]}
    for source in (tree, exact.dumps(tree).decode(), "${ a > 1 AND not b == 'x' }"):
        assert parsed(site, source) == parsed(site, 'a > 1 && !(b == "x")')
    assert parsed(site, tree)["text"] == 'a > 1 && !(b == "x")'


def test_what_rows_cannot_say_has_no_group(site):
    for text in ("a + 1 > 2", "a > b", "!a == true", "urgent", "a ? 1 : 2", "`a.b` == 1"):
        assert parsed(site, text) == {"text": text, "group": None}
    for broken in ("a >", 'a == "open', "{", "", None, [1]):
        assert parsed(site, broken) == {"text": None, "group": None}


def renamed(site, specification, **names):
    renames = [{"path": path.split("__"), "name": name} for path, name in names.items()]
    body = {"specification": specification, "renames": renames}
    return site.post(f"{V1}/flow/rename-fields", body).data["specification"]


def mentioning(name):
    graph = Graph().node("choose", "condition").node("work", "task", outputField=name)
    graph.approval(
        "A",
        f"field:other, {name}",
        assigneeRules=[f'expr:{name} > 1 ? "old" : $starter.id', "user:old"],
        emptyAssignee=f"field-dept-leader:{name}.old:2",
        escalateTo=f"field:{name}",
        skipWhen={"not": {"and": [{"field": name, "op": "==", "value": "old"}]}},
        fieldPermissions={name: "hidden", "older": "read"},
    )
    graph.node("copy", "cc", recipients=[f"field:{name}"], fieldPermissions={name: "read"})
    graph.node("call", "subprocess", inputs={"old": f"{name} * 2"}, outputs={name: "old"})
    graph.edge("choose", "A", condition=f"${{ {name}>5 AND other.old  == 'old' or older }}")
    graph.edge("choose", "copy", condition=f"{name} > && {name} == ")
    graph.edge("choose", "call", condition=f'{{"field":"{name}.old","op":"<","value":1}}')
    settings = {
        "title_template": f"old {{ {name} }} {{{name}.old}} {{older}}",
        "material_fields": [name],
        "policies": [{"name": "old", "when": f"{name} > 1", "require": ["A"]}],
        "separation": {"exclude": [f"field:{name}"]},
    }
    output = {"kind": "REFERENCE", "reference": {"source": "data", "path": [name, "old"]}}
    return graph.specification(settings=settings, body={"output": output})


def test_a_rename_reaches_every_mention_of_the_field_and_nothing_else(site):
    draw(site)
    assert renamed(site, mentioning("old"), old="new") == mentioning("new")


@pytest.mark.parametrize(
    ("before", "names", "after"),
    [
        ("a > b", {"a": "b", "b": "a"}, "b > a"),
        ("trip.days > days", {"trip": "tour", "trip__days": "nights"}, "tour.nights > days"),
        ("a > 1", {"a": "unit price"}, "`unit price` > 1"),
        ("`a` > 1", {"a": "in"}, "`in` > 1"),
        ('a > 1 && b == "open', {"a": "天数"}, '天数 > 1 && b == "open'),
    ],
)
def test_renames_apply_together_and_are_quoted_where_needed(site, before, names, after):
    draw(site)
    assert renamed(site, one_step(skipWhen=before).specification(), **names) == one_step(skipWhen=after).specification()


FORM = fields(
    "unit",
    "owner",
    "helpers",
    "kind",
    "note",
    unit={"type": "string", "format": "department"},
    owner={"type": "string", "format": "user"},
    helpers={"type": "array", "items": {"type": "string", "format": "user"}},
    kind={"enum": ["travel", "meals"]},
    note="string",
)


@pytest.mark.parametrize(
    ("condition", "wrong", "right", "code"),
    [
        ('unit == "{}"', "Finance", "finance", "UNKNOWN_DEPARTMENT"),
        ('"{}" != $starter.department', "Finance", "finance", "UNKNOWN_DEPARTMENT"),
        ('owner not in ["bob", "{}"]', "gone", "ann", "UNKNOWN_USER"),
        ('helpers contains "{}"', "Ann", "ann", "UNKNOWN_USER"),
        ('"{}" in $starter.roles', "Finance", "finance", "NO_MEMBERS"),
        ('kind != "{}" && note == "Finance"', "Travel", "travel", "UNKNOWN_CHOICE"),
    ],
)
def test_publishing_warns_of_a_value_that_names_nobody(site, condition, wrong, right, code):
    site.hire()

    def warned(value):
        specification = one_step(skipWhen=condition.format(value)).specification(schema=FORM)
        warnings = site.post("/v1/validate", {"specification": specification}).data["warnings"]
        return [(each["node_id"], each["message_params"]["value"]) for each in warnings if each["code"] == code]

    assert (warned(wrong), warned(right)) == ([("A", wrong)], [])


def test_publishing_warns_of_an_expression_that_gives_nobody(site):
    site.hire()
    specification = one_step('expr:note == "x" ? "ann" : ["bob", "Cat"]').specification(schema=FORM)
    warnings = site.post("/v1/validate", {"specification": specification}).data["warnings"]
    assert [(each["code"], each["message_params"]["value"]) for each in warnings] == [("UNKNOWN_USER", "Cat")]


def test_a_draft_is_compared_with_a_version_even_while_it_has_problems(site):
    draw(site, one_step())
    assert site.post(f"{DESIGNS}/flow/publish", {}).data

    def changes(graph):
        diff = site.post(f"{V1}/flow/diff", {"from": "1", "specification": graph.specification()}).data
        return [(change["kind"], change["id"], change["field"]) for change in diff["behaviour"]]

    assert changes(one_step(title="Renamed")) == []
    assert changes(one_step("bob")) == [("changed", "A", "data.assigneeRule")]
    assert changes(one_step(skipWhen="a >")) == [("added", "A", "data.skipWhen")]
    broken = one_step().node("odd", "unknown")
    broken.edges[0]["target"] = "nowhere"
    assert changes(broken) == [("added", "odd", None), ("changed", "e1", "target")]


def test_a_design_names_who_made_its_latest_changes(site):
    ann, bob = designer(site, "ann"), designer(site, "bob")
    first = draw(ann, one_step())["change"]
    assert grant(ann, "MANAGE user:ann,bob").data
    for caller in (bob, site, ann, bob):
        assert caller.put(f"{DESIGNS}/flow", {"description": "Changed"}).data
    design = ann.post(f"{DESIGNS}/flow/publish", {}).data
    assert design["change"] == first + 5
    assert [(each["user"], each["change"] - first) for each in design["editors"]] == [("ann", 5), ("bob", 4), (None, 2)]
