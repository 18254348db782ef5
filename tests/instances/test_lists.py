"""Lists of requests."""

import pytest

from tests.definitions.helpers import grant
from tests.instances.helpers import INSTANCES
from tests.support.graphs import Graph, one_step


@pytest.fixture
def listed(site):
    """Five requests, titled a to e from the oldest. Gives the titles on a list, read two at a time."""
    site.publish(Graph().node("note", "cc", recipients=["user:eve"]).approval("A", "ann,bob").line())
    site.publish(one_step("bob"), name="other")
    grant(site, "MANAGE user:ceo", "START everyone", definition="other")
    starts = {
        "a": ("flow", "stu"),
        "b": ("other", "ann"),
        "c": ("flow", "lee"),
        "d": ("other", "stu"),
        "e": ("flow", "stu"),
    }
    for title, (definition, starter) in starts.items():
        site.clock.advance(1)
        request = site.start({}, definition, starter, title=title, business_key="k" if title in "abe" else title)
        if title in "ad":
            site.act(request, "bob", "approve" if title == "a" else "reject")
    return lambda user, query: "".join(item["title"] for item in site.by(user).items(f"{INSTANCES}?limit=2&{query}"))


@pytest.mark.parametrize(
    ("user", "query", "titles"),
    [
        ("stu", "view=started", "eda"),
        ("stu", "view=started&status=running", "e"),
        ("stu", "view=started&definition=other", "d"),
        ("stu", "view=managed", ""),
        ("eve", "view=copied", "eca"),
        ("eve", "view=copied&business_key=k", "ea"),
        ("ann", "view=involved", "ecba"),
        ("ann", "view=started", "b"),
        ("bob", "", "edcba"),
        ("dan", "", ""),
        ("ceo", "view=managed", "db"),
        ("ceo", "view=managed&business_key=k", "b"),
        ("ceo", "view=managed&definition=flow", ""),
        (None, "", "edcba"),
        (None, "status=running", "ecb"),
        (None, "definition=flow", "eca"),
        (None, "definition=other&status=rejected", "d"),
        (None, "business_key=k", "eba"),
        (None, "business_key=k&definition=flow&status=approved", "a"),
    ],
)
def test_a_list_has_what_its_view_and_filters_ask_for_newest_first(listed, user, query, titles):
    assert listed(user, query) == titles


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("view=everything", 400),
        ("status=open", 400),
        ("limit=101", 400),
        ("cursor=*", 400),
        ("definition=none", 404),
        ("view=copied", 403),
    ],
)
def test_a_bad_query_is_refused(site, query, code):
    assert site.get(f"{INSTANCES}?{query}").status == code


def test_a_credential_lists_only_with_the_permission_and_only_its_namespace(site, listed):
    assert site.credential("work:lease").get(INSTANCES).status == 403
    assert site.credential("instances:start").get(f"{INSTANCES}?view=managed").status == 403
    assert site.credential("instances:start").items(INSTANCES) == []
    assert len(site.credential("instances:read").items(INSTANCES)) == 5
    assert site.neighbour().items(INSTANCES) == []
