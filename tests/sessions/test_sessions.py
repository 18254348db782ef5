"""Sessions: what ends one, and what a cookie cannot be used for."""

import pytest

from signoff_core.model.times import MINUTE
from tests.sessions.browsing import Browser, signed_in
from tests.support.graphs import one_step


def test_a_cookie_is_refused_from_another_origin_or_for_another_persons_page(site):
    ann = signed_in(site, "ann")
    foreign = [{"Sec-Fetch-Site": each} for each in ("cross-site", "same-site")]
    foreign += [{"Sec-Fetch-Site": None, "Origin": each} for each in ("https://elsewhere.example", "null")]
    assert {ann.post("/v1/delegations", {}, headers=headers).status for headers in foreign} == {403}
    assert ann.get("/v1/me", headers={"Signoff-Caller": f"{site.namespace}/bob"}).status == 401
    assert ann.get("/v1/me", headers={"Signoff-Caller": f"{site.namespace}/ann"}).status == 200
    assert ann.get("/v1/me", headers={"Act-As-User": "bob"}).status == 403
    assert ann.post("/v1/sessions").status == site.by("ann").post("/v1/sessions").status == 403


def test_a_session_ends_when_idle_and_at_the_end_of_its_lifetime(site):
    assert site.patch("/v1/sessions/settings", {"idle_minutes": 10, "lifetime_minutes": 30}).data
    idle, busy, seen = signed_in(site, "ann"), signed_in(site, "ann"), []
    for _ in range(4):
        site.clock.advance(8 * MINUTE)
        seen.append(busy.person)
    assert seen == ["ann", "ann", "ann", 401]
    assert (idle.person, site.items("/v1/sessions?everyone=true")) == (401, [])


def test_an_old_session_is_refused_after_sign_out_deactivation_revocation_or_a_new_sign_in(site):
    out, left, revoked, replaced = (signed_in(site, user) for user in ("ann", "bob", "cat", "dan"))
    cookies = [each.cookie for each in (out, left, revoked, replaced)]
    assert out.delete("/v1/sessions/current").data == {"provider_url": None}
    for active in (False, True):
        assert site.patch("/v1/users/bob", {"active": active}).data
    assert site.delete(f"/v1/credentials/{revoked.get('/v1/me').data['credential_id']}").data
    assert replaced.post("/v1/sessions", headers={"Authorization": f"Bearer {site.token}"}).data
    altered = signed_in(site, "eve").cookie
    for cookie in [*cookies, altered[:-1] + "01"[altered[-1] == "0"]]:
        assert Browser(site).get("/v1/me", headers={"Cookie": cookie}).status == 401


def test_people_end_their_own_sessions_and_an_administrator_anyones(site):
    here, there, bob = signed_in(site, "ann"), signed_in(site, "ann"), signed_in(site, "bob")
    (other,) = [each["id"] for each in here.items("/v1/sessions") if not each["current"]]
    assert (bob.delete(f"/v1/sessions/{other}").status, bob.get("/v1/sessions?user=ann").status) == (404, 403)
    assert here.delete(f"/v1/sessions/{other}").status == 200
    assert site.delete(f"/v1/sessions/{site.items('/v1/sessions?user=bob')[0]['id']}").status == 200
    assert [each.person for each in (here, there, bob)] == ["ann", 401, 401]


@pytest.mark.parametrize(
    ("action", "body"), [("approve", {}), ("reject", {}), ("add-signers", {"users": ["bob"], "position": "after"})]
)
def test_a_step_can_need_a_recent_sign_in_and_the_vote_records_how(site, action, body):
    site.publish(one_step(reauthenticate=True))
    request, early = site.start(), signed_in(site, "ann")
    task = site.task_id(request, "ann")
    site.clock.advance(5 * MINUTE + 1)
    for caller in (early, site.by("ann"), site.credential(user_id="ann")):
        assert caller.post(f"/v1/tasks/{task}/{action}", body).refusal == (403, "REAUTHENTICATION_REQUIRED")
    assert (
        early.post("/v1/tasks/batch", {"items": [{"task_id": task, "action": action, **body}]}).data["results"][0][
            "status"
        ]
        == 403
    )
    assert signed_in(site, "ann").post(f"/v1/tasks/{task}/{action}", body).data
    assert [event["sign_in"] for event in site.history(request) if "sign_in" in event] == ["token"]


@pytest.mark.parametrize("skipping", [{"selfApproval": "skip"}, {"repeatApprover": "skip"}])
def test_such_a_step_cannot_have_votes_filled_in(site, skipping):
    specification = one_step(reauthenticate=True, **skipping).specification()
    assert [each["code"] for each in site.post("/v1/validate", {"specification": specification}).data["problems"]] == [
        "CONFLICTING_SETTINGS"
    ]


def test_an_old_session_cannot_make_itself_a_token_with_which_to_sign_in_afresh(site):
    assert site.patch("/v1/users/ann", {"permissions": ["admin"]}).data
    ann, body = signed_in(site, "ann", "admin"), {"name": "Mine", "permissions": [], "user_id": "ann"}
    assert ann.post("/v1/credentials", body).status == 201
    site.clock.advance(5 * MINUTE + 1)
    assert ann.post("/v1/credentials", body).refusal == (403, "REAUTHENTICATION_REQUIRED")
