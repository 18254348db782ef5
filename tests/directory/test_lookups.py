from urllib.parse import quote

import pytest


def ids(caller, path):
    return [item["id"] for item in caller.items(path)]


@pytest.fixture
def namesakes(empty_site):
    names = {"E01": "Lee Ann", "lee": "Lee Lee", "x2": "Bo Leeds", "x3": "Bo Leeds", "x4": "张伟", "x5": "Other"}
    return empty_site.hire([{"id": key, "name": name} for key, name in names.items()], [])


@pytest.mark.parametrize("limit", [1, 2, 3, 50])
def test_a_search_gives_each_match_once_whatever_the_page_size(namesakes, limit):
    found = ids(namesakes, f"/v1/users?q=LEE&limit={limit}")
    assert found[:2] == ["lee", "E01"]
    assert sorted(found[2:]) == ["x2", "x3"]


@pytest.mark.parametrize(("text", "found"), [("e0", ["E01"]), ("张", ["x4"]), ("lee a", ["E01"]), ("%", [])])
def test_a_search_matches_the_start_of_an_id_or_name(namesakes, text, found):
    assert ids(namesakes, f"/v1/users?q={quote(text)}") == found


def test_a_renamed_user_is_found_under_the_new_name_only(namesakes):
    namesakes.hire([{"id": "x5", "name": "Quinn"}], [])
    assert (ids(namesakes, "/v1/users?q=qu"), ids(namesakes, "/v1/users?q=oth")) == (["x5"], [])


def test_users_are_listed_by_id_and_filtered_by_active(site):
    everyone = ids(site, "/v1/users?limit=4")
    assert everyone == sorted(everyone)
    assert len(everyone) == 14
    assert ids(site, "/v1/users?active=false&limit=4") == ["gone"]


def test_names_are_read_in_a_batch(site):
    assert ids(site, "/v1/users?ids=bob,nobody,ann") == ["bob", "ann"]
    assert site.get("/v1/users?ids=" + ",".join("a" * 101)).status == 400


def test_a_person_sees_names_but_only_their_own_permissions_and_address(site):
    ann = site.by("ann")
    assert [ann.get("/v1/users/bob").data[key] for key in ("name", "email", "permissions")] == ["Bob", None, None]
    assert [ann.get("/v1/users/ann").data[key] for key in ("email", "permissions")] == ["ann@example.com", []]
    assert {item["permissions"] for item in ann.items("/v1/roles/finance/members")} == {None}


@pytest.mark.parametrize(
    "path", ["users", "users/ann", "departments", "departments/hq", "roles", "groups/audit/members"]
)
def test_a_worker_cannot_read_the_directory(site, path):
    assert site.credential("work:lease").get(f"/v1/{path}").status == 403


def test_another_namespace_has_its_own_directory(site):
    other = site.neighbour()
    assert ids(other, "/v1/users") == ids(other, "/v1/roles") == ids(other, "/v1/departments") == []
    assert other.get("/v1/users/ann").status == other.get("/v1/roles/finance/members").status == 404


def test_departments_and_their_own_members(site):
    assert ids(site, "/v1/departments?q=sal") == ["sales", "north"]
    assert site.get("/v1/departments/north").data["leaders"] == ["mia"]
    assert ids(site, "/v1/departments/sales/members") == ["lee"]
    assert ids(site, "/v1/departments/finance/members?limit=2") == ["cfo", "fay", "fred"]


def test_roles_are_listed_without_reading_all_their_members(site, table):
    site.hire([{"id": f"u{number}", "name": "U", "roles": ["employee"]} for number in range(900)], [])
    table.watch()
    assert ids(site, "/v1/roles") == ["dept-manager", "employee", "finance"]
    assert table.rows < 300
    assert ids(site, "/v1/roles?limit=1") == ["dept-manager", "employee", "finance"]
    assert (ids(site, "/v1/roles?q=fin"), ids(site, "/v1/posts")) == (["finance"], ["cfo"])


@pytest.mark.parametrize("path", ["users?cursor=eg", "users?cursor=!", "roles?cursor=!", "users?limit=0"])
def test_a_bad_page_is_refused(site, path):
    assert site.get(f"/v1/{path}").refusal == (400, "INVALID_ARGUMENT")


def test_me_gives_the_permissions_of_this_call(site):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["admin", "instances:read"]}], [])
    me = site.credential("instances:read", "work:lease", user_id="ann").get("/v1/me").data
    assert (me["user"]["id"], me["permissions"], me["namespace_id"]) == ("ann", ["instances:read"], site.namespace)
    assert site.get("/v1/me").data["user"] is None
