from tests.support.graphs import Graph, one_step


def test_mentions_are_the_latest_version_s_rules_and_manage_grants(site):
    late = {"timeoutMinutes": 5, "timeoutAction": "escalate", "escalateTo": "user:ann"}
    site.publish(Graph().approval("A", "ann", title="First").approval("B", "bob", title="Late", **late).line(), "named")
    site.publish(one_step("bob", title="ann"), "only-in-a-title")
    site.publish(one_step("ann"), "once")
    site.publish(one_step("bob"), "once", "v2")
    site.publish(one_step("bob"), "owned")
    assert site.put(
        "/v1/workflow-definitions/owned/grants", {"grants": [{"right": "MANAGE", "subject": "user:ann"}]}
    ).data

    assert site.items("/v1/users/ann/mentions?limit=1") == [
        {"title": "named", "steps": ["First", "Late"], "manages": False},
        {"title": "owned", "steps": [], "manages": True},
    ]
    assert site.credential("directory:write").items("/v1/users/ann/mentions") == [
        {"title": None, "steps": [], "manages": False},
        {"title": None, "steps": [], "manages": True},
    ]
