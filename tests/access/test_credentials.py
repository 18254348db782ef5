import pytest

from signoff_core.model.times import MINUTE, to_datetime
from signoff_core.services.auth import tokens
from signoff_core.services.auth.repository import CREDENTIALS
from signoff_core.store.session import Session
from tests.support.refusals import facts
from tests.support.site import Caller

PATH = "/v1/credentials"


def wanted(*permissions, **fields):
    return {"name": "robot", "permissions": permissions, **fields}


def test_the_token_is_shown_once_and_never_stored(site, tmp_path):
    first, again = (site.post(PATH, wanted("admin"), key="k") for _ in range(2))
    assert (first.status, again.status) == (201, 200)
    assert again.data == {"credential": first.data["credential"], "deduplicated": True}
    token = first.data["token"]
    assert first.data["credential"] in Caller(site.host, token).items(PATH)
    secret = token.rpartition("_")[2].encode()
    assert not any(secret in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    stored = CREDENTIALS.get(Session(site.runtime, site.namespace), first.data["credential"]["id"])
    assert stored.token_hash == tokens.parse(token).hash


def test_revoking_holds_from_the_next_call_and_is_audited_once(site):
    robot = site.credential("instances:read")
    path = f"{PATH}/{robot.get('/v1/me').data['credential_id']}"
    assert site.delete(path).data == site.delete(path).data == site.get(path).data
    assert robot.get("/v1/me").refusal == (401, "UNAUTHENTICATED")
    assert len(site.items("/v1/audit?action=revoke")) == 1


def test_a_credential_expires(site):
    robot = site.credential(expires_at=to_datetime(site.clock() + MINUTE).isoformat())
    site.clock.advance(MINUTE - 1)
    assert robot.get("/v1/me").status == 200
    site.clock.advance(1)
    assert "expired" in robot.get("/v1/me").error["message"]


def test_aliases_are_stored_as_the_permissions_they_stand_for(site):
    made = site.post(PATH, wanted("workflow:read", "workflows:definitions:read", "workflow:write")).data
    assert made["credential"]["permissions"] == ["workflows:definitions:read", "workflows:definitions:publish"]


def test_nobody_gives_a_permission_that_they_do_not_hold(site):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["admin", "instances:manage"]}], [])
    admin = site.credential("admin")
    assert admin.post(PATH, wanted("instances:manage")).status == 403
    assert admin.post(PATH, wanted("instances:manage", user_id="ann")).status == 403
    assert site.by("ann").post(PATH, wanted("directory:write")).status == 403
    assert site.credential("admin", user_id="ann").get("/v1/me").data["permissions"] == ["admin"]


def test_a_credential_for_someone_else_needs_the_right_to_act_as_them(site):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["admin"]}], [])
    for maker in (site.credential("admin"), site.by("ann")):
        refused = maker.post(PATH, wanted(user_id="bob"))
        assert (refused.status, facts(refused.error["details"])) == (403, {"permission": "users:act-as"})
    assert site.by("ann").post(PATH, wanted(user_id="ann")).status == 201
    assert site.credential("admin", "users:act-as").post(PATH, wanted(user_id="bob")).status == 201


def test_a_queue_scope_is_inherited_and_cannot_be_widened(site):
    scoped = site.credential("admin", "work:lease", queues=["mail", "print"])
    assert scoped.post(PATH, wanted("work:lease")).data["credential"]["queues"] == ["mail", "print"]
    assert scoped.post(PATH, wanted("work:lease", queues=[])).data["credential"]["queues"] == []
    assert "payroll" in scoped.post(PATH, wanted("work:lease", queues=["mail", "payroll"])).error["message"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (wanted("root"), "'root'"),
        (wanted(user_id="nobody"), "'nobody'"),
        (wanted(user_id="gone"), "inactive"),
        (wanted(expires_at="2001-01-01T00:00:00Z"), "expires_at"),
        (wanted(expires_at="9999-12-31T23:59:59.999999Z"), "9999"),
        (wanted(user_id=None), "user_id"),
    ],
)
def test_a_bad_credential_is_refused_by_name(site, body, named):
    answer = site.post(PATH, body)
    assert (answer.status, named in answer.error["message"]) == (400, True)
    assert len(site.items(PATH)) == 1


def test_a_users_credential_stops_when_they_leave(site):
    ann = site.credential(user_id="ann")
    assert ann.get("/v1/me").status == 200
    site.hire([{"id": "ann", "name": "Ann", "active": False}], [])
    assert ann.get("/v1/me").status == 401


@pytest.mark.parametrize("path", [PATH, "/v1/audit", "/v1/webhooks"])
def test_acting_as_a_person_leaves_only_their_rights(site, path):
    assert site.by("ann").get(path).refusal == (403, "PERMISSION_DENIED")


def test_acting_needs_the_permission_and_an_active_user(site):
    assert Caller(site.host, site.credential("admin").token, "ann").get("/v1/me").status == 403
    assert [site.by(user).get("/v1/me").status for user in ("nobody", "gone")] == [400, 403]


def test_a_token_works_whole_and_in_its_own_namespace_only(site):
    other = site.neighbour()
    for token in (None, "nonsense", "a.b.c", site.token[:-1], site.token.replace(site.namespace, other.namespace)):
        assert Caller(site.host, token).get("/v1/me").refusal == (401, "UNAUTHENTICATED")
    assert other.delete(f"{PATH}/{site.get('/v1/me').data['credential_id']}").status == 404


def test_a_credential_s_effective_permissions_are_what_its_token_has(site):
    assert site.patch("/v1/users/ann", {"permissions": ["instances:read"]}).data
    ann = site.credential("admin", "instances:read", user_id="ann")
    me = ann.get("/v1/me").data

    def effective():
        [listed] = [each for each in site.items("/v1/credentials") if each["id"] == me["credential_id"]]
        return listed["effective_permissions"]

    assert effective() == me["permissions"] == ["instances:read"]
    assert site.patch("/v1/users/ann", {"active": False}).data
    assert effective() == []
