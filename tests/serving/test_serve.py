import logging
import shutil
import signal
import socket

import pytest
import requests
import trustme

from tests.writers import INSULT
from tonedown.errors import Refusal
from tonedown.logs import PrivateFormatter
from tonedown.serving.listening import check_exposure, listen
from tonedown.serving.scratch import ScratchServer
from tonedown.settings import Settings
from tonedown_models.manifest import SHIPPED


def test_the_link_opens_the_playground_of_a_ready_server(server):
    assert server.link.startswith("http://127.0.0.1:")
    assert "<textarea" in requests.get(server.link, timeout=60).text
    assert requests.get(f"{server.url}/healthz", timeout=60).json()["status"] == "ok"
    assert requests.get(f"{server.url}/readyz", timeout=60).json()["status"] == "ready"


@pytest.mark.parametrize("kind", ["gunicorn", "gevent"])
def test_each_server_speaks_tls_prints_one_line_and_stops_on_ctrl_c(tmp_path, connect, kind):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    session = requests.Session()
    session.verify, session.trust_env = str(tmp_path / "ca.pem"), False
    arguments = "--server", kind, "--certificate", str(pem), "--private-key", str(pem)
    with ScratchServer(tmp_path / "home", *arguments) as server:
        assert server.url.startswith("https://")
        assert session.get(f"{server.url}/healthz", timeout=60).ok
        client = connect(server, http_session=session)
        assert client.draft(INSULT)["flagged"]
        server.process.send_signal(signal.SIGINT)
        client.next("disconnect")
        assert server.process.stdout.read() == ""
    assert (server.process.returncode, server.log.read_text()) == (0, "")


def test_damaged_weights_are_named_in_one_line(tmp_path):
    weights = shutil.copytree(SHIPPED, tmp_path / "weights", ignore=shutil.ignore_patterns("gen*"))
    damaged = next(weights.glob("encoder/*.onnx"))
    damaged.write_bytes(damaged.read_bytes()[:1000])
    server = ScratchServer(tmp_path / "home", "--models", str(weights), "--workers", "2")
    with pytest.raises(RuntimeError):
        server.start()
    [line] = server.log.read_text().splitlines()
    assert str(damaged) in line
    assert server.process.returncode == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"host": "0.0.0.0"}, "needs TLS"),
        ({"host": "192.0.2.7", "public_url": "https://tonedown.example"}, "needs TLS"),
        ({"public_url": "http://tonedown.example"}, "https://"),
        ({"public_url": "https://example.org/tonedown"}, "no path"),
        ({"certificate": __file__}, "go together"),
        ({"certificate": __file__, "private_key": __file__}, "PEM"),
    ],
)
def test_an_unsafe_or_broken_address_is_refused(tmp_path, options, advice):
    with pytest.raises(Refusal, match=advice):
        check_exposure(Settings(tmp_path, **options))


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Refusal, match="--port"):
        listen(Settings(tmp_path, port=taken.getsockname()[1]))


def test_a_logged_exception_shows_its_place_but_not_its_words():
    draft = "zebrafinch"
    with pytest.raises(ValueError) as caught:
        int(draft)
    details = (caught.type, caught.value, caught.tb)
    record = logging.makeLogRecord({"msg": f"Failed on /v1/check?key={draft}", "exc_info": details})
    line = PrivateFormatter().format(record)
    assert "int(draft)" in line
    assert "ValueError" in line
    assert draft not in line
