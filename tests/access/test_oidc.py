import json
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from signoff_core.ports.runtime import Config
from signoff_core.services.auth import oidc
from tests.events.server import Server
from tests.support.site import Caller, Site

DISCOVERY = "/.well-known/openid-configuration"
KEYS = {
    "rsa": (rsa.generate_private_key(65537, 2048), "RS256"),
    "ec": (ec.generate_private_key(ec.SECP256R1()), "ES256"),
}


def publish(issuer, *key_ids):
    def public(key_id):
        key, algorithm = KEYS[key_id]
        return jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}

    issuer.documents["/keys"] = {"keys": list(map(public, key_ids))}


def token(server, kid="rsa", signer=None, **changes):
    claims = {"iss": server.url, "aud": "signoff", "sub": "ann", "exp": int(time.time()) + 600} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(claims, *(signer or KEYS[kid]), headers={"kid": kid})


def me(site, bearer, acting_as=None):
    return Caller(site.host, bearer, acting_as).get("/v1/me")


@pytest.fixture
def issuer():
    with Server() as server:
        server.documents[DISCOVERY] = {"issuer": server.url, "jwks_uri": f"{server.url}/keys"}
        publish(server, "rsa", "ec")
        yield server


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def empty_site(tmp_path, issuer, settings):
    stated = {"issuer": issuer.url, "audience": "signoff", "namespace": "test", "client_id": "console"} | settings
    site = Site.open(tmp_path, Config(oidc_issuers=json.dumps([stated]).replace("ISSUER", issuer.url)))
    yield site
    site.host.close()


@pytest.mark.parametrize("kid", KEYS)
def test_a_person_signs_in_with_the_permissions_of_their_entry(site, issuer, kid):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["instances:read"]}], [])
    caller = me(site, token(issuer, kid, permissions=["admin"])).data
    assert (caller["user"]["id"], caller["permissions"], caller["credential_id"]) == ("ann", ["instances:read"], None)
    assert caller["namespace_id"] == site.namespace


@pytest.mark.parametrize(
    "changes",
    [
        {"aud": "another-app"},
        {"aud": None},
        {"iss": "another-issuer"},
        {"exp": 1},
        {"exp": None},
        {"nbf": 2**40},
        {"sub": "nobody"},
        {"sub": "gone"},
        {"sub": "x" * 3000},
        {"sub": None},
        {"kid": "ec", "signer": (ec.generate_private_key(ec.SECP256R1()), "ES256")},
        {"kid": "ec", "signer": KEYS["rsa"]},
        {"signer": ("s" * 32, "HS256")},
        {"signer": (None, "none")},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_a_token_that_is_wrong_in_any_way_is_refused(site, issuer, changes):
    assert me(site, token(issuer, **changes)).refusal == (401, "UNAUTHENTICATED")


def test_a_shared_secret_is_refused_even_if_the_issuer_lists_it(site, issuer):
    issuer.documents["/keys"]["keys"].append(jwt.get_algorithm_by_name("HS256").to_jwk("s" * 32, True) | {"kid": "hs"})
    assert me(site, token(issuer, "hs", ("s" * 32, "HS256"))).status == 401


def test_keys_are_fetched_once_however_many_unknown_ones_are_named(site, issuer):
    statuses = [me(site, token(issuer, kid, KEYS["rsa"])).status for kid in ("rsa", "x", "y", "rsa")]
    assert statuses == [200, 401, 401, 200]
    assert [each.path for each in issuer.received] == [DISCOVERY, "/keys"]


def test_a_rotated_key_is_picked_up(site, issuer, monkeypatch):
    monkeypatch.setattr(oidc, "REFETCH_SECONDS", 0)
    publish(issuer, "rsa")
    assert me(site, token(issuer)).status == 200
    publish(issuer, "ec")
    assert [me(site, token(issuer, kid)).status for kid in ("ec", "rsa")] == [200, 401]


@pytest.mark.parametrize("missing", [DISCOVERY, "/keys"])
def test_an_issuer_that_is_down_gives_503_until_it_is_back(site, issuer, missing):
    document = issuer.documents.pop(missing)
    assert me(site, token(issuer)).refusal == (503, "UNAVAILABLE")
    issuer.documents[missing] = document
    assert me(site, token(issuer)).status == 200


def test_discovery_for_another_issuer_is_not_trusted(site, issuer):
    issuer.documents[DISCOVERY]["issuer"] += "/other"
    assert me(site, token(issuer)).status == 503


@pytest.mark.parametrize("settings", [{"jwks_url": "ISSUER/keys", "user_claim": "email"}])
def test_the_key_address_and_the_user_claim_can_be_set(site, issuer):
    site.hire([{"id": "zoe@example.com", "name": "Zoe"}], [])
    for verified in (True, "true"):
        assert me(site, token(issuer, email="zoe@example.com", email_verified=verified)).data["user"]["name"] == "Zoe"
    assert "email_verified" in me(site, token(issuer, email="zoe@example.com")).error["message"]
    for verified in (False, "false", None, "", 1, "yes", [True]):
        assert me(site, token(issuer, email="zoe@example.com", email_verified=verified)).status == 401
    assert [each.path for each in issuer.received] == ["/keys"]


def test_a_signed_in_person_cannot_act_as_another(site, issuer):
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["users:act-as"]}], [])
    assert me(site, token(issuer), acting_as="bob").status == 403


def test_the_issuers_are_public(empty_site, issuer):
    listed = Caller(empty_site.host, None).get("/v1/sign-in").data
    assert listed == {"issuers": [{"issuer": issuer.url, "client_id": "console", "audience": "signoff"}]}


@pytest.mark.parametrize(
    ("settings", "named"), [({"user-claim": "email"}, "user-claim"), ({"issuer": "http://login.invalid"}, "https")]
)
def test_a_bad_setting_is_named_and_credentials_still_work(empty_site, named):
    assert named in empty_site.get("/v1/sign-in").error["message"]
    assert empty_site.get("/v1/me").status == 200


def test_cognitos_access_token_names_its_client_in_place_of_an_audience(site, issuer):
    assert me(site, token(issuer, aud=None, token_use="access", client_id="signoff")).status == 200
    assert me(site, token(issuer, aud=None, token_use="access", client_id="another")).status == 401


def test_googles_issuer_may_lack_its_scheme_and_the_account_must_be_the_companys(issuer, tmp_path):
    google = {"issuer": "https://accounts.google.com", "audience": "signoff", "namespace": "test"}
    google |= {"jwks_url": f"{issuer.url}/keys", "hosted_domain": "example.com"}
    site = Site.open(tmp_path, Config(oidc_issuers=json.dumps([google]))).hire()
    statuses = [
        me(site, token(issuer, iss="accounts.google.com", hd=hd)).status for hd in ("example.com", "x.com", None)
    ]
    assert statuses == [200, 401, 401]
