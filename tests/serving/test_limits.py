"""Each stated limit, against a worker whose memory is capped a little above what it has."""

import json
import resource
import sys
from contextlib import ExitStack

import pytest
import requests
import websocket

from tests.raw_socket import RawSocket
from tests.socket_client import PATIENCE
from tests.writers import HARMLESS, INSULT, SITE, essay, paired
from tonedown.live.roster import MAX_FOR_A_WRITER, MAX_VISITORS_FROM_AN_ADDRESS
from tonedown.settings import MAX_MESSAGE_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The memory cap needs prlimit")

HEADROOM = 150 * 2**20


@pytest.fixture(scope="module")
def capped_worker(own_server):
    [worker] = own_server.workers
    cap = worker.memory_info().data + HEADROOM
    worker.rlimit(resource.RLIMIT_DATA, (cap, cap))
    return worker


@pytest.fixture
def server(own_server, capped_worker, connect):
    """After each test, the same worker still answers a bystander."""
    bystander = connect(own_server)
    yield own_server
    assert bystander.draft(HARMLESS)["flagged"] is False
    assert own_server.workers == [capped_worker]
    assert 'File "' not in own_server.log.read_text()


def test_an_endless_message_is_cut_off_at_the_limit(server):
    fragment = b"a" * 100_000
    with RawSocket(server, paired(server)[0]) as raw, pytest.raises(OSError):
        raw.wire.send_frame(websocket.ABNF.create_frame(b"42", websocket.ABNF.OPCODE_TEXT, fin=0))
        for _ in range(2 * HEADROOM // len(fragment)):
            raw.wire.send_frame(
                websocket.ABNF.create_frame(fragment, websocket.ABNF.OPCODE_CONT, 0)
            )


def test_a_stranger_may_neither_send_much_nor_stay(server):
    with RawSocket(server) as idle, RawSocket(server) as raw:
        assert raw.last_words("40" + json.dumps({"token": "a" * 100_000})) == []
        assert idle.wire.recv() == "1"  # Engine.IO's goodbye, before its first ping


@pytest.mark.parametrize("unit", ["[", "[],", '{"a":'])
def test_the_largest_nesting_that_fits_is_refused(server, unit):
    body = '["draft",[' + unit * (MAX_MESSAGE_BYTES // len(unit) - 100) + "0]]"
    with RawSocket(server, paired(server)[0]) as raw:
        assert raw.call(body)["error"]["code"] == "invalid_request"


def test_a_flood_is_rate_limited(server, connect):
    client = connect(server)
    flood = [client.send_draft(f"Hello {number}") for number in range(900)]
    codes = [answer.result(PATIENCE).get("error", {}).get("code") for answer in flood]
    assert set(codes[:200]) == {None}
    assert "rate_limited" in codes


def test_a_polling_client_that_never_collects_is_dropped(server):
    url = f"{server.url}/socket.io/?EIO=4&transport=polling"
    with requests.Session() as session:
        url += "&sid=" + json.loads(session.get(url).text[1:])["sid"]
        assert session.post(url, "40" + json.dumps(paired(server)[0])).ok
        assert session.get(url).text.startswith("40")
        posts = (session.post(url, "\x1e".join(['421["draft"]'] * 10)) for _ in range(100))
        assert any(not answer.ok for answer in posts)


def test_a_pile_of_huge_drafts_is_told_busy(server, connect):
    client = connect(server)
    pile = [client.send_draft(essay(50_000, seed), f"field {seed}") for seed in range(12)]
    assert pile[-1].result(PATIENCE)["status"] == "busy"
    assert connect(server).draft(INSULT)["status"] == "checked"


def test_connections_are_limited_for_a_writer_and_for_anonymous_visitors(server):
    visitor = {"token": server.access.keys.create("site", SITE).token}
    cases = (paired(server)[0], MAX_FOR_A_WRITER), (visitor, MAX_VISITORS_FROM_AN_ADDRESS)
    for auth, limit in cases:
        with ExitStack() as stack:
            opened = [stack.enter_context(RawSocket(server, auth, SITE)) for _ in range(limit + 1)]
            assert [raw.accepted for raw in opened] == [True] * limit + [False]


def test_a_huge_http_body_is_refused_unread(server):
    headers = {"Authorization": f"Bearer {server.access.keys.create('bot').token}"}
    body = {"text": "a" * MAX_MESSAGE_BYTES}
    answer = requests.post(f"{server.url}/v1/check", json=body, headers=headers, timeout=PATIENCE)
    assert answer.json()["error"]["code"] == "too_large"
