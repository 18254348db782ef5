import pytest

from signoff_core.ports.table import StoreFault
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.store.session import Session
from tests.directory.tables import crash

IMPORT = "/v1/directory/import"


def people(count, **fields):
    return [{"id": f"u{number:04}", "name": f"User {number}", **fields} for number in range(count)]


def user(user_id, **fields):
    return {"users": [{"id": user_id, "name": user_id.title(), **fields}]}


def moved(**parents):
    return {"departments": [{"id": key, "name": key, "parent": parent} for key, parent in parents.items()]}


def reader(site):
    return DirectoryReader(Session(site.runtime, site.namespace))


def members(site, kind, name):
    return list(reader(site).members(kind, name))


def faults(answer):
    return [(each["records"], each["index"], each["code"]) for each in answer.error["details"]["problems"]]


def test_an_import_counts_what_it_creates_updates_and_leaves(site):
    users = [{"id": "ann", "name": "Ann"}, {"id": "bob", "name": "Robert"}, {"id": "zoe", "name": "Zoe"}]
    assert site.post(IMPORT, {"users": users}).data["users"] == {"created": 1, "updated": 1, "unchanged": 1}
    assert site.get("/v1/users/bob").data["name"] == "Robert"


def test_a_field_left_out_is_kept_and_an_empty_one_is_cleared(site):
    assert site.post(IMPORT, user("fay", roles=[], department="")).data
    fay = site.get("/v1/users/fay").data
    assert (fay["email"], fay["groups"], fay["roles"], fay["department"]) == ("fay@example.com", ["audit"], [], None)


def test_null_clears_a_text_so_an_entry_can_be_sent_back_as_it_was_read(site):
    assert site.post(IMPORT, user("fay", email=None, department=None) | moved(sales=None)).data
    fay, sales = site.get("/v1/users/fay").data, site.get("/v1/departments/sales").data
    assert (fay["email"], fay["department"], sales["parent"]) == (None, None, None)
    counts = site.post(IMPORT, {"users": [fay], "departments": [sales]}).data
    assert (counts["users"]["unchanged"], counts["departments"]["unchanged"]) == (1, 1)


def test_members_follow_moves_leaving_and_returning(site):
    site.post(IMPORT, user("fay", department="sales", roles=["legal"]))
    assert (members(site, "role", "finance"), members(site, "role", "legal")) == (["fred"], ["fay"])
    assert (members(site, "dept", "sales"), members(site, "dept", "finance")) == (["fay", "lee"], ["cfo", "fred"])
    site.post(IMPORT, user("fay", active=False))
    assert members(site, "role", "legal") == members(site, "group", "audit") == []
    site.post(IMPORT, user("fay", active=True))
    assert members(site, "role", "legal") == members(site, "group", "audit") == ["fay"]


def test_every_bad_record_is_named_and_nothing_changes(site, table):
    body = {
        "users": [
            {"id": "fine", "name": "Fine"},
            {"id": "a,b", "name": "Comma"},
            {"id": "fine", "name": "Again"},
            {"id": "x", "name": " ", "email": "x@example.com, y@example.com", "permissions": ["root"]},
            {"id": "y", "name": "Y", "roles": [" padded"]},
        ],
        "departments": [
            {"id": "a:2", "name": "Colon"},
            {"id": "lost", "name": "Lost", "parent": "nowhere", "leaders": ["fine", "nobody"]},
            {"id": "hq", "name": "Head office", "parent": "north"},
        ],
    }
    table.watch()
    answer = site.post(IMPORT, body)
    assert answer.refusal == (400, "INVALID_ARGUMENT")
    assert faults(answer) == [
        ("users", 1, "invalid_id"),
        ("users", 2, "duplicate_id"),
        ("users", 3, "empty_name"),
        ("users", 3, "invalid_email"),
        ("users", 3, "unknown_permission"),
        ("users", 4, "invalid_id"),
        ("departments", 0, "invalid_id"),
        ("departments", 1, "unknown_parent"),
        ("departments", 1, "unknown_leader"),
        ("departments", 2, "department_cycle"),
    ]
    assert answer.error["details"]["problems"][8]["values"] == ["nobody"]
    assert table.commits == 0


@pytest.mark.parametrize("parents", [{"a": "a"}, {"a": "b", "b": "a"}, {"sales": "north"}])
def test_a_department_cycle_is_refused_by_name(site, parents):
    answer = site.post(IMPORT, moved(**parents))
    assert {code for _, _, code in faults(answer)} == {"department_cycle"}
    assert all(repr(key) in answer.error["message"] for key in parents)


def test_two_racing_imports_cannot_close_a_cycle(site, table):
    rival = []
    table.watch().before_commit[1] = lambda: rival.append(site.post(IMPORT, moved(finance="north")))
    assert site.post(IMPORT, moved(sales="finance")).refusal == (409, "STATE_CONFLICT")
    assert rival[0].status == 200
    assert site.get("/v1/departments/sales").data["parent"] == "hq"


def test_a_tree_turned_upside_down_has_no_cycle_even_if_the_import_dies(site, table):
    names = [f"d{number}" for number in range(250)]
    assert site.post(IMPORT, moved(**dict(zip(names, ["", *names], strict=False)))).data
    upside_down = moved(**dict(zip(names, [*names[1:], ""], strict=True)))
    table.watch().before_commit[2] = crash
    assert site.post(IMPORT, upside_down).status == 500
    parents = {each["id"]: each["parent"] for each in site.items("/v1/departments")}
    for at in names:
        for _ in names:
            at = at and parents[at]
        assert at is None
    assert site.post(IMPORT, upside_down).data
    assert site.get("/v1/departments/d0").data["parent"] == "d1"


def test_people_can_come_before_their_department(empty_site):
    assert empty_site.post(IMPORT, user("ann", department="sales")).data["unknown_departments"] == ["sales"]
    assert members(empty_site, "dept", "sales") == ["ann"]


def test_a_dry_run_counts_writes_nothing_and_leaves_its_key_free(site, table):
    table.watch()
    result = site.post(IMPORT, user("zoe") | {"dry_run": True}, key="k").data
    assert (result["users"]["created"], result["dry_run"], table.commits) == (1, True, 0)
    assert site.post(IMPORT, user("zoe"), key="k").data["deduplicated"] is False


def test_more_than_1000_records_are_refused(site):
    assert "1000" in site.post(IMPORT, {"users": people(1000)} | moved(a="")).error["message"]


def test_an_import_that_dies_halfway_is_finished_by_repeating_it(site, table):
    body = {"users": people(1000, roles=["staff"], department="sales")}
    table.watch().before_commit[10] = crash
    assert site.post(IMPORT, body, key="k").status == 500
    assert 0 < len(members(site, "role", "staff")) < 1000
    assert site.post(IMPORT, body, key="k").data["deduplicated"] is False
    assert members(site, "role", "staff") == [each["id"] for each in body["users"]]
    assert site.post(IMPORT, body, key="k").data["deduplicated"] is True


def test_a_store_fault_between_pages_is_not_the_callers_trouble(site, table):
    def fail():
        raise StoreFault

    table.watch().before_commit[2] = fail
    assert site.post(IMPORT, {"users": people(120, roles=["staff"])}).data["users"]["created"] == 120
    assert len(members(site, "role", "staff")) == 120


def test_a_replay_does_not_undo_a_later_import(site):
    first = site.post(IMPORT, user("zoe", roles=["old"]), key="k").data
    site.post(IMPORT, user("zoe", roles=["new"]))
    assert site.post(IMPORT, user("zoe", roles=["old"]), key="k").data == first | {"deduplicated": True}
    assert site.post(IMPORT, user("zoe", roles=["other"]), key="k").refusal == (409, "IDEMPOTENCY_CONFLICT")
    assert site.get("/v1/users/zoe").data["roles"] == ["new"]


def test_more_memberships_than_fit_a_transaction_survive_a_crash(site, table):
    old, new = ([f"{age}{number:03}" for number in range(200)] for age in ("old", "new"))
    assert site.post(IMPORT, user("zoe", groups=old)).data
    table.watch().before_commit[2] = crash
    assert site.post(IMPORT, user("zoe", groups=new)).status == 500
    assert site.post(IMPORT, user("zoe", groups=new[50:])).data
    assert [group["id"] for group in site.items("/v1/groups")] == ["audit", *new[50:]]


def test_nobody_gives_a_permission_that_they_do_not_hold(site):
    keeper = site.credential("directory:write", "workflow:read")
    assert keeper.post(IMPORT, user("ann", permissions=["admin"])).refusal == (403, "PERMISSION_DENIED")
    assert keeper.post(IMPORT, user("ann", permissions=["workflow:read"])).data
    assert site.get("/v1/users/ann").data["permissions"] == ["workflows:definitions:read"]


def test_a_keeper_may_edit_and_deactivate_an_admin_but_not_bring_one_back(site):
    site.post(IMPORT, user("ann", permissions=["admin"]))
    keeper = site.credential("directory:write")
    assert keeper.post(IMPORT, user("ann", permissions=["admin"], department="sales")).data
    assert keeper.post(IMPORT, user("ann", active=False)).data
    assert faults(keeper.post(IMPORT, user("ann", active=True))) == [("users", 0, "permission_not_held")]


def test_a_permission_taken_away_during_an_import_is_not_given_back(site, table):
    site.post(IMPORT, user("ann", permissions=["admin"]))
    keeper = site.credential("directory:write")
    table.watch().before_commit[1] = lambda: site.post(IMPORT, user("ann", permissions=[]))
    assert keeper.post(IMPORT, user("ann", permissions=["admin"], department="sales")).status == 409
    assert site.get("/v1/users/ann").data["permissions"] == []


def test_a_change_of_permissions_is_audited(site):
    site.post(IMPORT, user("ann", permissions=["admin"]))
    (entry,) = site.items("/v1/audit?resource=user/ann&action=access")
    assert (entry["action"], entry["detail"]) == ("access", {"permissions": ["admin"], "active": True})


def test_importing_needs_the_permission(site):
    assert site.by("ann").post(IMPORT, user("ann")).refusal == (403, "PERMISSION_DENIED")


def test_writing_reads_each_entry_little_more_than_once(site, table):
    site.hire(people(300), [])
    table.watch()
    site.hire(people(300, roles=["a", "b", "c", "d"]), [])
    assert table.rows < 3 * 300, "once to check, once to write, and what a page could not fit"


def test_resolving_a_rule_reads_its_members_and_nobody_else(site, table):
    site.hire(people(500, roles=["staff"]), [])
    table.watch()
    assert members(site, "role", "finance") == ["fay", "fred"]
    assert (table.reads, table.rows) == (1, 2)


def test_any_text_can_be_looked_up(site):
    assert list(reader(site).users(["", "x" * 5000, "a|b", "gone", "gone"])) == ["gone"]
    assert members(site, "role", "x" * 5000) == []
    assert reader(site).department("x" * 5000) is None


def test_the_longest_ids_and_names_fit_the_store(site):
    longest = "\U0001f600" * 128
    assert site.post(IMPORT, {"users": [{"id": longest, "name": "\ufdfa" * 256, "roles": [longest]}]}).data
    assert members(site, "role", longest) == [longest]
