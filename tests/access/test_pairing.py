from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tonedown.services import services

EXTENSION = {"Origin": "chrome-extension://abcdefghijklmnop"}


@pytest.fixture
def access(app):
    return services(app).access


def offer(client, invite):
    return client.post("/v1/pairing/codes", json={"invite": invite})


def redeem(client, code, headers=EXTENSION):
    return client.post("/v1/pairing/redeem", json={"code": code}, headers=headers)


def me(client, token):
    return client.get("/v1/me", headers={"Authorization": f"Bearer {token}"})


def test_a_code_pairs_exactly_one_extension(app, client, access):
    code = offer(client, access.invites.create("friend", uses=9)).json["code"]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: redeem(app.test_client(), code), range(4)))
    [won] = [answer for answer in answers if answer.status_code == 200]
    assert won.access_control_allow_origin == EXTENSION["Origin"]
    assert me(client, won.json["token"]).json == {"writer": won.json["writer"], "kind": "extension"}


def test_a_web_page_can_neither_redeem_nor_spoil_a_code(client, access):
    code = offer(client, access.invites.create("friend")).json["code"]
    answer = redeem(client, code, {"Origin": "https://lookalike.example"})
    assert answer.json["error"]["code"] == "wrong_origin"
    assert answer.access_control_allow_origin is None
    assert redeem(client, code).status_code == 200


def test_codes_and_invites_expire(client, access):
    past = timedelta(seconds=-1)
    code = access.pairing.offer(access.invites.valid(access.invites.create("friend")), past)
    assert redeem(client, code).json["error"]["code"] == "expired"
    old = access.invites.create("friend", lifetime=past)
    assert offer(client, old).json["error"]["code"] == "expired"


def test_an_invite_pairs_no_more_than_its_uses(client, access):
    invite = access.invites.create("friend")
    codes = [offer(client, invite).json["code"] for _ in range(2)]
    assert [redeem(client, code).status_code for code in codes] == [200, 401]
    assert offer(client, invite).status_code == 401


def test_revoking_an_invite_revokes_its_writers(app, client, access):
    invite = access.invites.create("class", uses=5)
    token = redeem(client, offer(client, invite).json["code"]).json["token"]
    waiting = offer(client, invite).json["code"]
    access.invites.revoke(access.invites.valid(invite).id)
    services(app).changes.poll()
    answers = me(client, token), redeem(client, waiting), offer(client, invite)
    assert [answer.status_code for answer in answers] == [401, 401, 401]


def test_only_the_start_link_leads_to_setting_up_the_operator(client, access):
    def setup_url(invite):
        return client.post("/v1/playground", json={"invite": invite}).json["setup_url"]

    assert setup_url(access.invites.create("friend")) is None
    assert client.get(setup_url(access.invites.create_start_link())).status_code == 200


def test_a_writers_token_is_not_a_key(client, access):
    token = redeem(client, offer(client, access.invites.create("friend")).json["code"]).json[
        "token"
    ]
    headers = {"Authorization": f"Bearer {token}"}
    assert client.post("/v1/check", json={"text": "Hello"}, headers=headers).status_code == 401
    assert client.get("/metrics", headers=headers).status_code == 401


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{", "invalid_request"),
        ('{"invite": 1}', "invalid_request"),
        ('{"invite": "\\ud83d"}', "invalid_request"),
        ("[" * 100_000, "too_large"),
        ('{"invite": "guess"}', "unauthorized"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_bodies_get_named_errors(client, body, code):
    answer = client.post("/v1/playground", data=body, content_type="application/json")
    assert answer.json["error"]["code"] == code


def test_guessing_is_throttled(client):
    answers = (offer(client, "guess") for _ in range(500))
    throttled = next(answer for answer in answers if answer.status_code == 429)
    assert int(throttled.headers["Retry-After"]) >= 1
