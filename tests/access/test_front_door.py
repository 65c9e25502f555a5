from ipaddress import ip_network

import pytest
from werkzeug.test import Client
from werkzeug.wrappers import Request, Response

from tonedown.access.front_door import FrontDoor
from tonedown.settings import Settings

PROXY, ELSEWHERE = "10.0.0.2", "192.0.2.7"
FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-For": f"127.0.0.1, {ELSEWHERE}"}


@pytest.fixture
def get(tmp_path):
    @Request.application
    def echo_address(request):
        return Response(request.remote_addr)

    proxies = (ip_network("10.0.0.0/24"),)
    settings = Settings(tmp_path, public_url="https://tonedown.example", proxies=proxies)
    client = Client(FrontDoor(echo_address, settings))

    def get(host="tonedown.example", peer="127.0.0.1", path="/", headers=()):
        environ = {"REMOTE_ADDR": peer, "HTTP_HOST": host}
        answer = client.get(path, headers=dict(headers), environ_overrides=environ)
        return answer.text if answer.status_code == 200 else answer.json["error"]["code"]

    return get


@pytest.mark.parametrize("host", ["Tonedown.Example", "localhost:1", "127.0.0.1:2", "[::1]:3"])
def test_its_own_names_are_served(get, host):
    assert get(host) == "127.0.0.1"


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "a@localhost", "["])
def test_other_names_are_refused(get, host):
    assert get(host) == "unknown_host"


def test_only_a_named_proxy_can_vouch_for_tls_and_for_an_address(get):
    assert get(peer=ELSEWHERE) == get(peer=ELSEWHERE, headers=FORWARDED) == "tls_required"
    assert get(peer=PROXY, headers=FORWARDED) == ELSEWHERE
    assert get(peer=PROXY, headers={**FORWARDED, "X-Forwarded-Proto": "http"}) == "tls_required"


def test_a_load_balancer_can_probe_under_any_name(get):
    assert get("backend", ELSEWHERE, "/readyz") == ELSEWHERE


def test_sockets_are_behind_the_door_too(client):
    answer = client.get("/socket.io/?EIO=4&transport=polling", headers={"Host": "other.example"})
    assert answer.json["error"]["code"] == "unknown_host"
