import re
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.console.conftest import PASSWORD
from tonedown.cli import main
from tonedown.console import accounts as accounts_module
from tonedown.console import logins
from tonedown.services import services


def test_the_first_operator_comes_from_a_one_time_link(app, client, visit):
    assert "no default password" in visit().get("/", follow_redirects=True).text
    start = {"invite": services(app).access.invites.create_start_link()}
    link, spare = (client.post("/v1/playground", json=start).json["setup_url"] for _ in range(2))

    first = visit()
    refused = first.follow(link, "Ops", "short")
    assert "10 to 1,000 characters" in refused.text
    assert 'value="Ops"' in refused.text
    first.follow(link, "Ops")
    assert first.logged_in
    assert [client.get(used).status_code for used in (link, spare)] == [404, 404]
    assert client.post("/v1/playground", json=start).json["setup_url"] is None


def test_logging_in_and_out(operator, visit):
    visitor = visit()
    wrong = [visitor.log_in("ops", "not the password"), visitor.log_in("nobody")]
    assert all("The name or the password is wrong" in answer.text for answer in wrong)
    assert not visitor.logged_in
    visitor.log_in(" OPS ")
    cookie = visitor.client.get_cookie("tonedown_console", path="/console")
    assert (visitor.logged_in, cookie.http_only, cookie.same_site) == (True, True, "Lax")

    visitor.post("/logout")
    visitor.client.set_cookie(cookie.key, cookie.value, path="/console")
    assert not visitor.logged_in
    assert operator.logged_in


def test_guessing_is_throttled_even_for_the_right_password(operator, visit):
    visitor = visit()
    assert [visitor.log_in("ops", "a guess").status_code for _ in range(10)] == [401] * 10
    refused = visitor.log_in("ops")
    assert (refused.status_code, visitor.logged_in) == (429, False)
    assert int(refused.headers["Retry-After"]) > 0


def test_no_secret_is_stored_as_it_is(accounts, operator, settings):
    code = accounts.invite("tester", "mod", "moderator").partition("=")[2]
    with operator.client.session_transaction("/console/") as cookie:
        secrets = [PASSWORD, code, cookie["login"]]
    on_disk = b"".join(path.read_bytes() for path in settings.home.iterdir() if path.is_file())
    assert b"scrypt:" in on_disk
    assert not [secret for secret in secrets if secret.encode() in on_disk]


def test_links_and_logins_expire(accounts, client, visit, monkeypatch):
    monkeypatch.setattr(logins, "LIFETIME", timedelta(0))
    assert not visit("ops").logged_in
    monkeypatch.setattr(accounts_module, "LINK_LIFETIME", timedelta(0))
    assert client.get(accounts.invite("tester", "late")).status_code == 404


def test_an_operator_invites_resets_and_removes(accounts, operator, visit):
    page = operator.post("/team", name="Mod", role="moderator").text
    moderator, elsewhere = visit(), visit()
    moderator.follow(re.search(r'class="secret">([^<]+)', page)[1], name="ignored")
    assert [(one.name, one.role) for one in accounts.all()] == [
        ("mod", "moderator"),
        ("ops", "operator"),
    ]
    elsewhere.follow(accounts.invite("tester", "mod"), password="a new password")
    assert (moderator.logged_in, elsewhere.logged_in) == (False, True)
    assert accounts.all()[0].role == "moderator"
    operator.post("/team/remove", account="mod")
    assert not elsewhere.logged_in


def test_the_last_operator_stays(accounts, operator, visit):
    assert operator.post("/team/remove", account="ops").status_code == 409
    assert visit().follow(accounts.invite("tester", "ops", "moderator")).status_code == 409
    assert accounts.has_operator()


@pytest.mark.usefixtures("operator")
def test_the_command_line_manages_accounts(settings, visit):
    def run(*arguments):
        runner = CliRunner(env={"TONEDOWN_HOME": str(settings.home)})
        return runner.invoke(main, ["accounts", *arguments]).output

    visitor = visit()
    visitor.follow(run("invite", "mod", "--role", "moderator").split()[-1])
    assert run("list").split() == ["moderator", "mod", "operator", "ops"]
    run("remove", "mod")
    assert not visitor.logged_in
    assert "No account has that name" in run("remove", "mod")
