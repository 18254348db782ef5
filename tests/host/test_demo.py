from tests.host.demo import follow_the_printed_commands
from tests.host.processes import served
from tests.support.site import Caller


def test_the_demo_is_seeded_once_and_its_commands_work_at_every_start(tmp_path):
    with served(tmp_path / "data", "--demo") as site:
        follow_the_printed_commands(site)
        users, requests = site.get("/_dev/demo").json["users"], site.items("/v1/instances?view=managed")
        assert [Caller(site.host, user["token"]).get("/v1/me").data["user"]["id"] for user in users] == [
            user["id"] for user in users
        ]
        assert site.get("/_dev/demo", headers={"Host": "elsewhere.example"}).status == 404

    with served(tmp_path / "data", "--demo") as site:
        assert site.get("/_dev/demo").json["users"] == users
        assert len(site.items("/v1/instances?view=managed")) == len(requests) > 1
        follow_the_printed_commands(site)
