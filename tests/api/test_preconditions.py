"""`ETag` and `If-Match`, on every route that changes a resource in place."""

import pytest

from tests.api.document import OPERATIONS

CONDITIONAL = [
    name
    for name, operation in OPERATIONS.items()
    if any(parameter["name"] == "If-Match" for parameter in operation.described["parameters"])
]
RIVAL_EDITS = [
    ("PATCH", "/v1/users/fred", {"email": "fred@example.org"}, {"roles": ["buyer"]}),
    ("PATCH", "/v1/departments/finance", {"name": "Money"}, {"leaders": ["bob"]}),
    ("PUT", "/v1/categories/acme-category", {"order": 1}, {"order": 2}),
    ("PUT", "/v1/expressions/acme-expression", {"description": "Mine"}, {"description": "Theirs"}),
    ("PUT", "/v1/forms/acme-form", {"title": "Mine"}, {"schema": {"type": "object"}}),
    ("PATCH", "/v1/collections/acme-collection/records/acme-record", {"data": {"amount": 1}}, {"data": {"amount": 2}}),
    ("PUT", "/workflow-definitions/acme-draft", {"name": "Mine"}, {"name": "Theirs"}),
    (
        "PUT",
        "/v1/workflow-definitions/acme-flow/grants",
        {"grants": [{"right": "MANAGE", "subject": "user:ann"}]},
        {"grants": [{"right": "MANAGE", "subject": "user:bob"}]},
    ),
]


def resource_of(furnished, name):
    path = furnished.calls[name].target(name).partition("?")[0]
    for action in ("/publish", "/draft", "/disable", "/enable"):
        path = path.removesuffix(action)
    return furnished.site.by(furnished.calls[name].user).get(path)


def test_every_put_and_patch_takes_if_match():
    assert {name for name, each in OPERATIONS.items() if each.method in ("PUT", "PATCH")} <= set(CONDITIONAL)


@pytest.mark.parametrize("name", CONDITIONAL)
def test_an_old_tag_changes_nothing_and_the_present_one_is_accepted(furnished, name):
    call, read = furnished.calls[name], resource_of(furnished, name)
    site = furnished.site.by(call.user)
    assert read.headers["etag"] == read.data["etag"]
    before = furnished.table.rows_of(furnished.site.namespace)
    refused = call.send(name, site, {"If-Match": '"old"'})
    assert refused.status == 409
    assert (refused.error.get("details") or refused.error["data"])["etag"] == read.data["etag"]
    assert furnished.table.rows_of(furnished.site.namespace) == before
    assert call.send(name, site, {"If-Match": f'"old", W/{read.data["etag"]}'}).status == 200


@pytest.mark.parametrize(
    "path",
    ["users", "departments", "categories", "expressions", "forms", "webhooks", "collections/acme-collection/records"],
)
def test_a_list_s_items_have_the_tags_of_their_own_routes(furnished, path):
    items = furnished.site.items(f"/v1/{path}")
    own = [furnished.site.get(f"/v1/{path}/{item.get('id') or item['name']}").headers["etag"] for item in items]
    assert own
    assert [item["etag"] for item in items] == own


@pytest.mark.parametrize(("method", "path", "mine", "theirs"), RIVAL_EDITS)
def test_a_rival_who_commits_between_the_check_and_the_write_is_not_overwritten(
    furnished, monkeypatch, method, path, mine, theirs
):
    site, rivals = furnished.site, []
    headers = {"If-Match": site.get(path).headers["etag"]}

    def overtaken(writes):
        monkeypatch.undo()
        rivals.append(site.request(method, path, theirs, headers=headers))
        furnished.table.transact(writes)

    monkeypatch.setattr(furnished.table, "transact", overtaken)
    assert site.request(method, path, mine, headers=headers).status == 409
    assert site.get(path).data == rivals[0].data


@pytest.mark.parametrize(("method", "path", "mine"), [edit[:3] for edit in RIVAL_EDITS])
def test_a_change_repeated_under_its_key_is_not_taken_for_a_rival_s(furnished, method, path, mine):
    site = furnished.site
    headers = {"If-Match": site.get(path).headers["etag"], "Idempotency-Key": "lost"}
    first, again = (site.request(method, path, mine, headers=headers).data for _ in range(2))
    assert first == again == site.get(path).data


def test_a_user_s_change_keeps_the_other_fields_even_across_transactions(furnished):
    site, roles = furnished.site, [f"role-{number}" for number in range(150)]
    before = site.get("/v1/users/fred").data
    after = site.patch("/v1/users/fred", {"roles": roles}, headers={"If-Match": before["etag"]}).data
    assert after == before | {"roles": roles, "etag": after["etag"]}
    assert [user["id"] for user in site.items("/v1/roles/role-99/members")] == ["fred"]


@pytest.mark.parametrize(("kind", "taken"), [("users", "fred"), ("departments", "finance")])
def test_adding_never_overwrites_and_changing_never_adds(furnished, kind, taken):
    site = furnished.site
    assert site.post(f"/v1/{kind}", {"id": taken, "name": "Other"}).refusal == (409, "STATE_CONFLICT")
    assert site.patch(f"/v1/{kind}/nobody", {"name": "Other"}).refusal == (404, "NOT_FOUND")
