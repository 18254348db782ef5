import pytest

from tests.support.graphs import Graph

ANN, BOB = (Graph().approval("a", user).line() for user in ("ann", "bob"))


def test_a_file_becomes_a_definition_and_each_change_the_next_version(site, cli, saved):
    assert cli("publish", saved(ANN.drawing()), "--title", "Flow 流程").ok == "flow is published as version 1.\n"
    assert cli("publish", saved(ANN.specification())).ok == "flow already had this as version 1.\n"
    assert cli("publish", saved(BOB.drawing()), "--version", "3").ok == "flow is published as version 3.\n"
    assert cli("publish", saved(ANN.drawing()), "--json").json["version"]["version"] == "4"
    assert site.get("/v1/workflow-definitions/flow").data["title"] == "Flow 流程"


def test_a_title_for_an_existing_definition_is_not_dropped_in_silence(site, cli, saved):
    site.publish(ANN)
    assert "keeps its title" in cli("publish", saved(BOB.drawing()), "--title", "New").err


def test_a_refused_file_prints_its_problems_and_leaves_no_definition(site, cli, saved):
    ran = cli("publish", saved(Graph().node("work", "task", queue="absent").line().drawing()))
    assert (ran.code, ran.out) == (1, "")
    assert "Problem at node work" in ran.err
    assert site.items("/v1/workflow-definitions") == []


@pytest.mark.parametrize("option", ["--name", "--version", "--reason"])
def test_an_unfit_option_is_named_and_leaves_no_definition(site, cli, saved, option):
    ran = cli("publish", saved(ANN.drawing()), option, " ")
    assert (ran.code, option in ran.err, site.items("/v1/workflow-definitions")) == (2, True, [])


def test_a_missing_queue_is_named_for_an_existing_definition_too(site, cli, saved):
    site.publish(ANN)
    ran = cli("publish", saved(Graph().node("work", "task", queue="absent").line().drawing()))
    assert (ran.code, "absent" in ran.err) == (1, True)


def test_a_version_is_never_overwritten(site, cli, saved):
    site.publish(ANN)
    ran = cli("publish", saved(BOB.drawing()), "--version", "v1")
    assert (ran.code, "v1" in ran.err) == (1, True)


def test_a_credential_that_can_only_publish_does_so_by_naming_the_version(site, cli, saved):
    token = site.credential("workflows:definitions:publish").token
    assert cli("publish", saved(ANN.drawing()), "--version", "v1", "--token", token).ok


def test_a_publish_repeated_after_a_lost_reply_makes_one_version(site, cli, wire, saved):
    site.publish(ANN)
    wire.losing.append("/versions")
    assert cli("publish", saved(BOB.drawing())).code == 3
    assert "already had" in cli("publish", saved(BOB.drawing())).ok
    assert len(site.items("/v1/workflow-definitions/flow/versions")) == 2


def test_an_earlier_version_can_be_retired(site, cli):
    site.publish(ANN)
    site.publish(BOB, version="v2")
    assert "is retired" in cli("retire", "flow", "v1", "--reason", "Replaced").ok
    assert cli("retire", "flow", "v1", "--json").json["deduplicated"] is True
    refused = cli("retire", "flow", "v2")
    assert (refused.code, "latest" in refused.err) == (1, True)
