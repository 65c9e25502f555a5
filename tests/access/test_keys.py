import pytest
from click.testing import CliRunner

from tests.writers import SITE, sign_user
from tonedown.access.gate import Credentials
from tonedown.access.keys import parse_origin
from tonedown.cli import main
from tonedown.errors import Refusal
from tonedown.services import services


@pytest.fixture
def access(app):
    return services(app).access


@pytest.fixture
def keys_command(settings):
    runner = CliRunner(env={"TONEDOWN_HOME": str(settings.home)})
    return lambda *arguments: runner.invoke(main, ["keys", *arguments])


def refusal(access, origin=SITE, **credentials):
    with pytest.raises(Refusal) as caught:
        access.writer(Credentials(**credentials), origin)
    return caught.value.code


def test_a_key_works_at_once_and_until_it_is_revoked(app, access, keys_command):
    token = keys_command("create", "[bold]bot").output.split()[-1]
    key = access.secret_key(token)
    assert "[bold]bot" in keys_command("list").output
    assert keys_command("revoke", key.id).exit_code == 0
    services(app).changes.poll()
    assert refusal(access, token=token) == "unauthorized"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["revoke", "nothing"], "No key, invite or writer"),
        (["create", " "], "1 to 100"),
        (["create", "line\nbreak"], "printable"),
        (["create", "site", "--origin", "forum.example"], "looks like"),
    ],
)
def test_mistakes_get_one_line(keys_command, arguments, message):
    result = keys_command(*arguments)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output


def test_no_secret_is_stored(settings, access):
    site = access.keys.create("site", SITE)
    invite = access.invites.create("friend")
    code = access.pairing.offer(access.invites.valid(invite))
    secrets = [access.keys.create("bot").token, site.signing_secret, invite, code]
    stored = b"".join(path.read_bytes() for path in settings.home.iterdir())
    assert b"friend" in stored
    assert not [secret for secret in secrets if secret.encode() in stored]


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://Forum.Example/", "https://forum.example"),
        ("https://forum.example:443", "https://forum.example"),
        ("http://localhost:3000", "http://localhost:3000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_origin_is_kept_as_a_browser_sends_it(typed, origin):
    assert parse_origin(typed) == origin


@pytest.mark.parametrize("typed", ["*", "null", "https://*.example", f"{SITE}/a", f"{SITE}?a"])
def test_what_no_browser_sends_is_not_an_origin(typed):
    with pytest.raises(Refusal):
        parse_origin(typed)


@pytest.mark.parametrize("origin", [None, "null", "http://forum.example", f"{SITE}.other.example"])
def test_a_publishable_key_works_only_on_its_origin(access, origin):
    assert refusal(access, origin, token=access.keys.create("site", SITE).token) == "wrong_origin"


def test_a_publishable_key_is_not_a_secret_key(access):
    with pytest.raises(Refusal, match="secret key"):
        access.secret_key(access.keys.create("site", SITE).token)


def test_a_signed_user_is_one_writer_on_one_site(access):
    def writer(site, sub, lifetime=600):
        user = sign_user(site.signing_secret, sub, lifetime)
        return access.writer(Credentials(token=site.token, user=user), SITE)

    site, other = access.keys.create("site", SITE), access.keys.create("other", SITE)
    name = "a-user-with-a-long-name"
    assert writer(site, name) == writer(site, name, 60) == access.site_writer(site.key.id, name)
    impostor = access.writer(Credentials(token=site.token, visitor=name), SITE)
    ids = {writer(site, name).id, writer(site, "b").id, writer(other, name).id, impostor.id}
    assert len(ids) == 4


def test_a_signed_user_must_be_genuine_and_short_lived(access):
    site, other = access.keys.create("site", SITE), access.keys.create("other", SITE)
    secret = site.signing_secret
    assert refusal(access, token=site.token, user=sign_user(secret, lifetime=-600)) == "expired"
    for user in (
        sign_user(other.signing_secret),
        sign_user(site.token),
        sign_user(secret, lifetime=86_400),
        sign_user(secret, sub=42),
        sign_user(secret, sub=""),
        "",
    ):
        assert refusal(access, token=site.token, user=user) == "unauthorized"
    assert refusal(access, token=sign_user(secret)) == "unauthorized"
