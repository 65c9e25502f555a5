import pytest

from tests.experiments.trials import INSULT, ORDINARY, begin, counts
from tonedown.access import Writer
from tonedown.app import create_app
from tonedown.services import services


@pytest.fixture
def app(settings, engine):
    app = create_app(settings, engine)
    yield app
    services(app).store.close()


@pytest.fixture
def site(app):
    return services(app).access.keys.create("Forum", "https://forum.example")


def report(client, token, **post):
    return client.post("/v1/posts", json=post, headers={"Authorization": f"Bearer {token}"})


def test_published_posts_are_scored_once_and_their_text_is_dropped(
    app, client, control, engine, settings, site
):
    trial = begin(control, engine.version, post_source="site")
    services(app).changes.poll()
    for number, text in [(1, INSULT), (1, INSULT), ("thread/pathetic-2", ORDINARY)]:
        answer = report(client, site.signing_secret, id=number, user="sam-42", text=text)
        assert answer.json == {"ok": True}
    arm = trial.arm_of(services(app).access.site_writer(site.key.id, "sam-42").id)
    expected = {"entered": 1, "posts": 2, "flagged_posts": 1}
    assert counts(control.store, trial, arm).items() >= expected.items()
    on_disk = b"".join(path.read_bytes() for path in settings.home.iterdir() if path.is_file())
    assert not [word for word in (b"pathetic", b"14:05.", b"sam-42") if word in on_disk]


def test_only_the_site_itself_can_report(app, client, key, site):
    access = services(app).access
    writer_token = access.tokens.sign(Writer("1", "extension", "invite"))
    post = {"id": "1", "user": "sam", "text": ORDINARY}
    for token in (writer_token, key, site.token, "", "é"):
        assert report(client, token, **post).status_code == 401
    assert report(client, site.signing_secret, id="1", user="sam").status_code == 400
    assert report(client, site.signing_secret, **post).status_code == 200
    access.keys.revoke(site.key.id)
    assert report(client, site.signing_secret, **post).status_code == 401
