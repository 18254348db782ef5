"""A text that breaks its pattern is refused in words."""

import pytest

from tests.api.document import DOCUMENT


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("workflow-definitions", {"name": "two words"}, "starts with a letter or digit - at `$.name`"),
        ("workflow-definitions", {"name": "a", "title": " "}, "not blank, with no control character - at `$.title`"),
        ("workflow-definitions", {"name": "a", "description": "\0"}, "no NUL character - at `$.description`"),
        ("workflow-definitions/a/versions", {"reason": "\n"}, "not blank, with no NUL character - at `$.reason`"),
        ("queues", {"name": ".."}, "other than '.' or '..'"),
        ("directory/import", {"users": [{"id": "a\n"}]}, "no control character - at `$.users[0].id`"),
        ("instances/a/attachments", {"name": "a/b"}, "a file name with no slash"),
    ],
)
def test_a_refused_body_says_what_the_field_may_hold(empty_site, path, body, words):
    message = empty_site.post(f"/v1/{path}", body).error["message"]
    assert words in message
    assert "regex" not in message


def test_a_refused_query_says_what_the_parameter_may_hold(empty_site):
    assert empty_site.get("/v1/workflow-definitions?keyword=%09").error["message"] == (
        "Invalid query: Expected text on one line, with no control character - at `$.keyword`"
    )


def test_every_pattern_of_a_body_or_query_has_a_description():
    def patterned(schema):
        if isinstance(schema, dict) and isinstance(schema.get("pattern"), str):
            yield schema
        for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
            yield from patterned(part)

    found = list(patterned(DOCUMENT["components"]))
    assert found
    assert [schema for schema in found if "description" not in schema] == []
