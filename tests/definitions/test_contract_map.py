"""Each rule and refusal of the definition routes, and the test that shows it."""

import re
from pathlib import Path

import pytest

RULES = {
    "A POST carries exactly one idempotency key": "test_a_post_needs_one_well_formed_key",
    "A request body is at most 512 KiB": "test_a_body_stops_at_512_kib",
    "A specification is at most 256 KiB": "test_a_specification_stops_at_256_kib",
    "JSON nests at most 32 deep": "test_depth_stops_at_32",
    "Unknown, miscased and repeated fields, bad Unicode and nulls are refused": "test_json_is_strict",
    "So are they, and bad numbers, inside a specification": "test_strictness_reaches_inside_the_specification",
    "Publishing needs its own permission and no other": "test_reading_and_publishing_are_separate_permissions",
    "Only a bootstrap that asks for them gets the two permissions": "test_bootstrap_adds_a_namespace_to_a_running_host",
    "Reading a definition shows no rules": "test_metadata_holds_no_rules",
    "Queues exist, here, within the credential's scope": "test_a_queue_that_is_missing_foreign_or_out_of_scope_is_404",
    "Scope binds version reads and replays": "test_queue_scope_limits_replays_and_version_reads_but_not_metadata",
    "The reads take no query parameters": "test_the_two_reads_take_no_query",
    "The envelope, 201 and the definition's fields": "test_creating_gives_201_and_the_definition",
    "The form of a name": "test_a_name_is_plain_ascii",
    "A name is unique in its namespace, by case": "test_names_are_unique_and_case_sensitive",
    "The form of a description": "test_a_description_is_optional_and_counted_in_characters",
    "Revision counts versions, but not in a replay": "test_a_new_version_raises_the_revision_and_leaves_the_old_one",
    "The form of version and reason": "test_version_reason_and_specification_are_required_and_bounded",
    "The smallest specification publishes, with these fields": "test_publishing_gives_201_and_the_version",
    "The smallest specification runs": "test_a_specification_without_a_graph_runs",
    "How the digest is made": "test_the_digest_is_sha_256_of_the_prefixed_canonical_text",
    "Key order and number spelling do not count": "test_key_order_and_number_spelling_are_not_content",
    "Array order and all digits count": "test_array_order_and_every_digit_are_content",
    "Publisher, time and reason stay the first": "test_the_same_content_again_gives_the_first_version_and_no_audit",
    "Analysis gives bounds and sorted queues, and starts nothing": "test_analysis_lists_queues_sorted_and_once",
    "A version cannot be changed": "test_no_route_changes_or_deletes_a_version",
    "What a key is scoped to": "test_a_key_is_scoped_to_namespace_operation_and_definition",
    "How long a key is kept": "test_a_key_is_kept_for_90_days",
    "One name, one winner, one audit entry": "test_racing_publishers_of_one_name_have_one_winner",
    "The definition limit holds in a race": "test_racing_creators_cannot_pass_the_limit",
    "The version limit holds in a race": "test_racing_publishers_cannot_pass_the_limit",
    "Everything commits together": "test_version_revision_audit_and_receipt_are_one_transaction",
    "An unknown outcome is settled by the same key": "test_a_fault_on_either_side_of_the_commit_publishes_once",
    "A receipt is no way round a lost permission": "test_a_replay_needs_the_permission_again",
    "A version name holds no path": "test_a_version_name_in_a_url_carries_no_path",
    "400 INVALID_ARGUMENT": "test_a_refused_publication_leaves_nothing_and_frees_its_key",
    "401 UNAUTHENTICATED": "test_every_route_needs_a_live_token",
    "403 PERMISSION_DENIED": "test_reading_and_publishing_are_separate_permissions",
    "404 NOT_FOUND": "test_what_is_absent_or_in_another_namespace_is_404",
    "409 IDEMPOTENCY_CONFLICT": "test_a_key_is_bound_to_its_whole_command",
    "409 STATE_CONFLICT, for a name": "test_names_are_unique_and_case_sensitive",
    "409 STATE_CONFLICT, for a version": "test_array_order_and_every_digit_are_content",
    "409 WORKFLOW_DEFINITION_LIMIT": "test_the_101st_definition_is_refused_but_receipts_still_replay",
    "409 WORKFLOW_VERSION_LIMIT": "test_the_101st_version_is_refused_but_old_ones_still_confirm",
    "413 BODY_TOO_LARGE": "test_a_body_stops_at_512_kib",
    "415 UNSUPPORTED_MEDIA_TYPE": "test_a_body_is_json_in_utf_8",
    "503 UNAVAILABLE": "test_a_damaged_version_is_503_even_when_it_was_cached",
}


@pytest.fixture(scope="module")
def test_names():
    sources = (path.read_text(encoding="utf-8") for path in Path(__file__).parents[1].rglob("test_*.py"))
    return {name for source in sources for name in re.findall(r"^def (test_\w+)", source, re.MULTILINE)}


def test_every_rule_names_a_test_that_exists(test_names):
    assert {rule: name for rule, name in RULES.items() if name not in test_names} == {}
