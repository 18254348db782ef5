"""Calls that Schemathesis makes up from the document get no 500, and no reply outside it.

SIGNOFF_API_EXAMPLES and SIGNOFF_API_SEED give a deeper or another run.
"""

import json
import os
from urllib.parse import unquote, urlencode
from uuid import uuid4

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.api.document import DOCUMENT, OPERATIONS, assert_fits
from tests.api.transfers import FORM, form

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SIGNOFF_API_EXAMPLES", "6"))
SEED = int(os.environ.get("SIGNOFF_API_SEED", "0"))
BLENDS = 4
"""Calls for each generated case. Making a case up costs far more than answering it."""

AWKWARD = [
    *(None, True, 0, -1, 1.5, 2**63, 10**37, -(10**37), 1e-30, [], {}, [[]], [None], {"": None}),
    *("", " ", "|", "%", "..", "\0", "²", "😀" * 128, "9" * 128, "x" * 5000, "0" * 32, "0" * 32 + "-²"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1969-01-01T00:00:00Z", "ann", "gone", "A", "v1"),
]
AWKWARD_TEXT = [each for each in AWKWARD if isinstance(each, str)]


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(DOCUMENT)


def spoiled(value, random):
    """With one part, at any depth, replaced."""
    if value and isinstance(value, dict | list) and random.random() < 0.9:
        copy, key = value.copy(), random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = spoiled(value[key], random)
        return copy
    return random.choice(AWKWARD_TEXT if isinstance(value, str) and random.random() < 0.6 else AWKWARD)


def blended(valid, generated, random):
    """Mostly valid, so that the call gets past the first refusal."""
    if not isinstance(generated, dict):
        return valid
    mixed = valid | {name: value for name, value in generated.items() if random.random() < 0.4}
    return spoiled(mixed, random) if random.random() < 0.5 else mixed


def as_generated(case, call):
    path = [unquote(str(case.path_parameters[part[1:-1]])) for part in case.path.split("/") if "{" in part]
    body = case.body if isinstance(case.body, dict | list | str | int | float | None) else call.body
    return path, case.query or {}, body, case.headers or {}


def with_real_values(case, call, random):
    path = [each if random.random() < 0.85 else random.choice(AWKWARD_TEXT) for each in call.path]
    query = blended(dict(pair.split("=") for pair in call.query.split("&") if pair), case.query, random)
    body = blended(call.body, case.body, random) if isinstance(call.body, dict) else call.body
    user = random.choice([call.user, call.user, call.user, "ceo", None])
    return path, query if isinstance(query, dict) else {}, body, {"Act-As-User": user}


def send(site, name, call, path, query, body, headers):
    if isinstance(call.body, bytes):
        content = body if isinstance(body, bytes) else form(repr(body).encode())
        headers = {**headers, **FORM}
    else:
        content = None if body is None else json.dumps(body, default=repr).encode()
    target = call._replace(path=path, query=urlencode(query, doseq=True, errors="surrogatepass")).target(name)
    headers = {name: value and str(value) for name, value in headers.items()}
    return site.request(OPERATIONS[name].method, target, content, key=str(uuid4()), headers=headers)


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_call_gets_a_server_error_or_an_undocumented_reply(furnished, schema, name):
    site, call, (method, template, _) = furnished.site, furnished.calls[name], OPERATIONS[name]
    cases = st.one_of([schema[template][method].as_strategy(mode) for mode in GenerationMode])

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.randoms(use_true_random=True))
    def run(case, random):
        for parts in [as_generated(case, call), *(with_real_values(case, call, random) for _ in range(BLENDS))]:
            furnished.table.rewind()
            answer = send(site, name, call, *parts)
            assert answer.status < 500, (parts, answer.content)
            # An empty path parameter makes it a call of some other route, or of none.
            if all(parts[0]):
                assert_fits(name, answer)

    run()
