from signoff_core.model.times import MINUTE, to_datetime
from signoff_core.services.common import pagination


def make(caller, name):
    return caller.post("/v1/credentials", {"name": name, "permissions": []})


def names(site, query=""):
    return [entry["detail"]["name"] for entry in site.items(f"/v1/audit?category=credential&action=create&{query}")]


def test_entries_come_newest_first_even_within_a_millisecond(site):
    for name in "abcdefg":
        make(site, name)
    assert names(site, "limit=2") == list("gfedcba")


def test_since_is_included_and_until_is_not(site):
    times = []
    for name in "abcd":
        site.clock.advance(MINUTE)
        times.append(to_datetime(site.clock()).isoformat().replace("+00:00", "Z"))
        make(site, name)
    assert names(site, f"since={times[1]}&until={times[3]}&limit=1") == ["c", "b"]
    assert names(site, f"since={times[3]}&until={times[1]}") == []


def test_an_entry_names_both_the_credential_and_the_person_it_acted_as(site):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["admin"]}], [])
    answer = make(site.by("ann"), "a")
    (entry,) = site.items("/v1/audit?user_id=ann")
    assert entry["credential_id"] == site.get("/v1/me").data["credential_id"]
    assert entry["request_id"] == answer.json["request_id"]


def test_a_rare_match_is_reached_in_bounded_steps(site, monkeypatch):
    monkeypatch.setattr(pagination, "MOST_ROWS_READ", 3)
    for name in "abcdefg":
        make(site, name)
    first = site.get("/v1/audit?action=bootstrap").data
    assert (first["items"], bool(first["next_cursor"])) == ([], True)
    assert len(site.items("/v1/audit?action=bootstrap")) == 1


def test_a_namespace_sees_only_its_own_entries(site):
    assert [entry["action"] for entry in site.neighbour().items("/v1/audit")] == ["bootstrap"]
