"""Signing in by mail, and the first run."""

import pytest
from msgspec.structs import replace

from signoff_core.model.people import Permission
from signoff_core.model.times import HOUR, MINUTE
from signoff_core.ports.runtime import Config
from signoff_core.services.sessions import first_run
from signoff_core.store.session import Session
from tests.sessions.browsing import Browser, code_in, take_mails
from tests.support.site import Site

MAILING = Config(mail_from="signoff@example.com", console_url="http://127.0.0.1:8080")


@pytest.fixture
def site(tmp_path):
    return Site(Site.open(tmp_path, MAILING).host, "default").hire()


@pytest.fixture
def ask(site, tmp_path):
    def ask(address="ann@example.com"):
        answer = Browser(site).post("/v1/sessions/mail", {"email": address})
        assert (answer.status, answer.data) == (202, {})
        site.settle()
        return next(map(code_in, take_mails(tmp_path)), None)

    return ask


def person_with(site, code, address="ann@example.com", **fields):
    browser = Browser(site)
    browser.post("/v1/sessions/mail/confirm", {"email": address, "code": code, **fields})
    return browser.person


def test_a_code_works_once_for_its_own_person_and_for_ten_minutes(site, ask):
    code, bobs = ask(" ANN@example.com"), ask("bob@example.com")
    assert [person_with(site, each) for each in ("00000000", bobs, "ａｂｃ")] == [401] * 3
    assert person_with(site, code, namespace="test") == 401
    assert [person_with(site, f"{code[:4]} {code[4:]}"), person_with(site, code)] == ["ann", 401]
    site.clock.advance(10 * MINUTE)
    assert person_with(site, bobs, "bob@example.com") == 401


def test_attempts_and_mails_are_limited_and_nobody_learns_who_exists(site, ask):
    assert [ask("nobody@example.com"), ask("gone@example.com")] == [None, None]
    code = ask()
    assert [person_with(site, each) for each in [*["1"] * 5, code]] == [401] * 6
    assert [bool(ask()) for _ in range(5)] == [True] * 4 + [False]
    site.clock.advance(HOUR)
    assert person_with(site, ask()) == "ann"


def test_it_starts_off_where_there_is_a_provider_or_the_namespace_is_older(tmp_path):
    issuers = '[{"issuer": "https://id.example.com", "audience": "a", "namespace": "test", "client_id": "a"}]'
    assert (
        not Site.open(tmp_path / "with", replace(MAILING, oidc_issuers=issuers))
        .get("/v1/sessions/settings")
        .data["mail"]
    )
    Site.open(tmp_path, Config()).hire().host.close()
    site = Site.open(tmp_path, MAILING)
    for is_on in (False, True):
        assert site.get("/v1/sessions/options?namespace=test").data == {"mail": is_on}
        assert Browser(site).post("/v1/sessions/mail", {"email": "ann@example.com", "namespace": "test"}).status == 202
        site.settle()
        assert len(take_mails(tmp_path)) == is_on
        assert site.patch("/v1/sessions/settings", {"mail": True}).data


def test_an_address_is_a_key_so_changing_or_copying_one_takes_over_nobody(site, ask):
    clerk, moved = site.credential("directory:write"), {"id": "cfo", "name": "Cfo", "email": "clerk@example.com"}
    assert clerk.patch("/v1/users/cfo", {"email": moved["email"]}).status == 403
    assert clerk.patch("/v1/users/cfo", {"email": None}).status == 403
    assert clerk.post("/v1/directory/import", {"users": [moved]}).status == 403
    site.clock.advance(1)
    assert clerk.post("/v1/users", {"id": "aaa", "name": "Copy", "email": "ann@example.com"}).data
    assert person_with(site, ask()) == "ann"
    earlier = ask("cfo@example.com")
    assert site.patch("/v1/users/cfo", {"email": moved["email"]}).data
    assert person_with(site, earlier, moved["email"]) == 401
    assert person_with(site, ask(moved["email"]), moved["email"]) == "cfo"


def test_turning_it_off_and_on_again_is_no_way_to_take_over_an_address(site):
    administrator = site.credential("admin", "directory:write")
    assert administrator.patch("/v1/sessions/settings", {"mail": True, "idle_minutes": 30}).data
    assert administrator.patch("/v1/sessions/settings", {"mail": False}).data
    assert administrator.patch("/v1/users/cfo", {"email": "clerk@example.com"}).data
    assert administrator.patch("/v1/sessions/settings", {"mail": True}).status == 403
    assert not site.get("/v1/sessions/settings").data["mail"]


def test_an_invitation_and_a_code_come_in_the_persons_language(site, tmp_path):
    assert site.patch("/v1/users/ann", {"locale": "zh-CN", "name": "安 {code}"}).data
    assert site.post("/v1/invitations", {"users": ["ann"]}).data
    site.settle()
    (invitation,) = take_mails(tmp_path)
    Browser(site).post("/v1/sessions/mail", {"email": "ann@example.com"})
    site.settle()
    (code,) = take_mails(tmp_path)
    assert [invitation["Subject"], code["Subject"]] == ["邀请你使用 Signoff", "你的 Signoff 登录验证码"]
    assert invitation.get_content().startswith("安 {code}：")
    assert person_with(site, code_in(code)) == "ann"


def test_the_first_run_link_makes_one_administrator(tmp_path):
    site = Site.open(tmp_path, MAILING)
    older, code = (first_run.link(Session(site.runtime, site.namespace), "").partition("code=")[2] for _ in "12")
    browser, account = Browser(site), {"code": code, "name": "Ada", "email": "ada@example.com"}
    assert browser.post("/v1/sessions/setup", account | {"code": older}).status == 401
    assert browser.post("/v1/sessions/setup", account | {"email": "not an address"}).status == 400
    assert browser.post("/v1/sessions/setup", account).data
    assert set(browser.get("/v1/me").data["permissions"]) == set(Permission)
    assert Browser(site).post("/v1/sessions/setup", account | {"email": "eve@example.com"}).status == 401
    assert first_run.link(Session(site.runtime, site.namespace), "") is None
