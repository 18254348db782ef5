"""SCIM, by an independent tester and with the habits of Entra and Okta."""

import httpx2
import pytest
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import Status, check_server

from tests.sessions.browsing import signed_in
from tests.sessions.provisioning import CORE, ENTERPRISE, Provider
from tests.support.graphs import one_step


@pytest.fixture
def scim(site):
    return Provider(site)


def test_scim2_tester_passes(site, scim):
    def answer(request):
        status, headers, content = site.host.request(
            request.method, request.url.raw_path.decode(), dict(request.headers), request.read()
        )
        return httpx2.Response(status, headers=headers, content=content)

    headers = {"Authorization": f"Bearer {scim.caller.token}"}
    client = httpx2.Client(base_url="http://127.0.0.1/scim/v2", headers=headers, transport=httpx2.MockTransport(answer))
    results = check_server(SyncSCIMClient(client), seed=1)
    assert len(results) > 100
    assert [(each.title, each.reason) for each in results if each.status in (Status.ERROR, Status.CRITICAL)] == []


@pytest.mark.parametrize(
    "wanted",
    [
        'userName eq "ZOE@corp.example"',
        'externalId eq "zoe"',
        'emails[type eq "work"].value eq "zoe@corp.example"',
        'userName eq "zoe@corp.example" and externalId eq "zoe"',
    ],
)
def test_filters(scim, wanted):
    assert scim.find("Users", filter=wanted)["totalResults"] == 0
    for name in ("zoe", "yan"):
        scim.add_user(name)
    assert [each["id"] for each in scim.find("Users", filter=wanted)["Resources"]] == ["zoe"]


def test_a_group_is_found_by_name_without_its_members(scim):
    scim.add_group("Buyers", "ann")
    (group,) = scim.find("Groups", filter='displayName eq "Buyers"', excludedAttributes="members")["Resources"]
    assert (group["displayName"], "members" in group) == ("Buyers", False)


def test_entra_updates_by_patch_with_a_bare_manager_and_a_path_that_matches_nothing(site, scim):
    scim.add_user("zoe", emails=[])
    shown = scim.patch(
        "/Users/zoe",
        {"op": "Add", "path": f"{ENTERPRISE}:manager", "value": "ann"},
        {"op": "Replace", "path": 'emails[type eq "work"].value', "value": "z@corp.example"},
        {"op": "Add", "path": f"{ENTERPRISE}:department", "value": "finance"},
        {"op": "Add", "path": f"{ENTERPRISE}:costCenter", "value": "4100"},
    )
    assert shown[ENTERPRISE]["manager"]["value"] == "ann"
    user = site.get("/v1/users/zoe").data
    assert [user[key] for key in ("manager", "email", "department", "attributes")] == [
        "ann",
        "z@corp.example",
        "finance",
        {"cost_center": "4100"},
    ]
    scim.patch("/Users/zoe", {"op": "Remove", "path": f"{ENTERPRISE}:manager"})
    assert site.get("/v1/users/zoe").data["manager"] is None


def test_okta_updates_by_put_and_its_password_is_dropped_and_no_permission_is_given(site, scim):
    created = scim.add_user(
        "zoe", password="placeholder", roles=[{"value": "admin"}], entitlements=[{"value": "admin"}]
    )
    scim.ok("PUT", "/Users/zoe", created | {"name": {"givenName": "Zoe", "familyName": "Ito"}})
    user = site.get("/v1/users/zoe").data
    assert (user["name"], user["permissions"], user["roles"]) == ("Zoe Ito", [], [])
    assert not any(b"placeholder" in item.body for item in site.runtime.store.every_item())
    assert {entry["action"] for entry in site.items("/v1/audit?resource=user/zoe")} >= {"create", "update"}


@pytest.mark.parametrize("how", ["entra", "okta", "put", "delete"])
def test_deactivation_ends_sessions_and_starts_the_handover(site, scim, how):
    created = scim.add_user("zoe")
    assert site.patch("/v1/users/zoe", {"permissions": ["admin"]}).data
    site.publish(one_step("zoe"))
    request, browser = site.start(), signed_in(site, "zoe")
    if how in ("put", "delete"):
        scim.ok(how.upper(), "/Users/zoe", created | {"active": False} if how == "put" else None)
    else:
        change = (
            {"op": "Replace", "path": "active", "value": "False"}
            if how == "entra"
            else {"op": "replace", "value": {"active": False}}
        )
        scim.patch("/Users/zoe", change)
    site.settle()
    assert (browser.person, site.instance(request)["incidents"][0]["code"]) == (401, "ASSIGNEE_INACTIVE")
    listed = scim.find("Users", filter='externalId eq "zoe"')["Resources"]
    assert [each["active"] for each in listed] == ([] if how == "delete" else [False])
    scim.add_user("zoe") if how == "delete" else scim.patch("/Users/zoe", {"op": "replace", "value": {"active": True}})
    assert (browser.person, site.get("/v1/users/zoe").data["permissions"]) == (401, [])


def test_pathless_values_with_dotted_and_urn_keys_and_a_group_rename_that_repeats_its_id(site, scim):
    scim.add_user("zoe")
    scim.patch("/Users/zoe", {"op": "replace", "value": {"name.givenName": "Zoë", f"{ENTERPRISE}:employeeNumber": "7"}})
    user = site.get("/v1/users/zoe").data
    assert (user["name"], user["attributes"]) == ("Zoë", {"employee_number": "7"})
    group = scim.add_group("Buyers", "zoe")["id"]
    assert (
        scim.patch(f"/Groups/{group}", {"op": "replace", "value": {"id": group, "displayName": "Buying"}})[
            "displayName"
        ]
        == "Buying"
    )
    assert site.get("/v1/users/zoe").data["groups"] == ["Buyers"]


@pytest.mark.parametrize(
    "removal",
    [
        {"op": "Remove", "path": "members", "value": [{"value": "ann"}]},
        {"op": "remove", "path": 'members[value eq "ann"]'},
        {"op": "replace", "path": "members", "value": [{"value": "bob"}]},
    ],
)
def test_each_way_to_remove_a_member(site, scim, removal):
    scim.patch(f"/Groups/{scim.add_group('Buyers', 'ann', 'bob')['id']}", removal)
    assert [user["id"] for user in site.items("/v1/groups/Buyers/members")] == ["bob"]


def test_pages_start_at_one_and_keep_their_order(site, scim):
    pages = [scim.find("Users", startIndex=start, count=5) for start in (1, 6, 11, 16)]
    everyone = [user["id"] for user in site.items("/v1/users")]
    assert {page["totalResults"] for page in pages} == {len(everyone)}
    assert [each["id"] for page in pages for each in page["Resources"]] == everyone


def test_the_external_id_is_the_users_id_and_takes_over_an_imported_entry(site, scim):
    assert scim.add_user("mia")["id"] == "mia"
    assert site.get("/v1/users/mia").data["roles"] == ["dept-manager"]
    again = scim.send("POST", "/Users", {"schemas": [f"{CORE}:User"], "userName": "MIA@corp.example"})
    assert (again.status, again.json["scimType"]) == (409, "uniqueness")
    assert site.credential("admin").get("/scim/v2/Users").status == 403


@pytest.mark.parametrize("domain", ["corp.local", "localhost", "corp.test"])
def test_an_address_in_a_private_domain_works_like_any_other(site, scim, domain):
    assert site.patch("/v1/users/dan", {"email": f"dan@{domain}"}).data
    assert scim.add_user("new", emails=[{"value": f"new@{domain}"}])["emails"][0]["value"] == f"new@{domain}"
    assert [each["id"] for each in scim.find("Users", filter=f'emails.value eq "dan@{domain}"')["Resources"]] == ["dan"]
    assert scim.patch("/Users/dan", {"op": "replace", "value": {"active": False}})["active"] is False


def test_a_leaver_loses_access_even_if_the_rest_of_the_change_is_refused(site, scim):
    person = scim.add_user("leaver", **{ENTERPRISE: {"manager": {"value": "leaver"}}})
    browser = signed_in(site, "leaver")
    refused = scim.send(
        "PUT", "/Users/leaver", person | {"active": False, ENTERPRISE: {"manager": {"value": "nobody"}}}
    )
    assert (refused.status, browser.person) == (400, 401)
