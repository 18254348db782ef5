"""Managers, attributes, and the record of each change."""

from base64 import b64encode

import pytest

IMPORT = "/v1/directory/import"


def user(user_id, **fields):
    return {"id": user_id, "name": user_id.title(), **fields}


def test_a_manager_may_come_after_their_reports_in_one_import(empty_site):
    users = [user(f"u{n}", manager=f"u{n + 1}") for n in range(80)] + [user("u80")]
    assert empty_site.post(IMPORT, {"users": users}).data["users"]["created"] == 81
    assert empty_site.get("/v1/users/u0").data["manager"] == "u1"


@pytest.mark.parametrize(
    ("record", "code"),
    [
        (user("top", manager="low"), "manager_cycle"),
        (user("top", manager="top"), "manager_cycle"),
        (user("top", manager="nobody"), "unknown_manager"),
        (user("top", attributes={"signing limit": 1}), "invalid_attribute"),
        (user("top", attributes={"limit": [1]}), "invalid_attribute"),
    ],
)
def test_a_bad_manager_or_attribute_is_refused(empty_site, record, code):
    assert empty_site.post(
        IMPORT, {"users": [user("top"), user("mid", manager="top"), user("low", manager="mid")]}
    ).data
    refusal = empty_site.post(IMPORT, {"users": [record]})
    assert (refusal.status, [each["code"] for each in refusal.error["details"]["problems"]]) == (400, [code])


def test_attributes_are_as_private_as_email(site):
    assert site.patch("/v1/users/ann", {"attributes": {"limit": 5000}}).data["attributes"] == {"limit": 5000}
    assert site.by("ann").get("/v1/users/ann").data["attributes"] == {"limit": 5000}
    assert site.by("bob").get("/v1/users/ann").data["attributes"] is None


def test_attributes_replace_and_attribute_changes_merge(site):
    site.patch("/v1/users/ann", {"attributes": {"limit": 5000, "site": "HQ", "board": False}})
    changed = site.patch("/v1/users/ann", {"attribute_changes": {"limit": 0, "site": None}}).data
    assert changed["attributes"] == {"limit": 0, "board": False}
    assert site.patch("/v1/users/ann", {"attributes": {}}).data["attributes"] == {}


def test_the_audit_log_tells_who_was_cfo(empty_site):
    for posts in (["cfo"], ["cfo"], []):
        empty_site.post(IMPORT, {"users": [user("ann", posts=posts)], "departments": [{"id": "hq", "name": "HQ"}]})
    entries = empty_site.items("/v1/audit?resource=user/ann")
    assert [(each["detail"]["before"], each["detail"]["after"]["posts"]) for each in entries] == [
        ({"posts": ["cfo"]}, []),
        (None, ["cfo"]),
    ]
    assert [each["action"] for each in empty_site.items("/v1/audit?resource=department/hq")] == ["create"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("attributes.limit", "25000"), ("ATTRIBUTES.LIMIT", "€25 000"), ("Attributes.Limit", "2.5000E+04")],
)
def test_a_limit_in_a_sheet_is_a_number_under_its_usual_name(empty_site, header, cell):
    file = {"name": "people.csv", "content": b64encode(f"id;name;{header}\nann;Ann;{cell}".encode()).decode()}
    (batch,) = empty_site.post("/v1/directory/plan", file).data["batches"]
    assert batch["users"][0]["attribute_changes"] == {"limit": 25000}
