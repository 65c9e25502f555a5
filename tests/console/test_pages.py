import re

import pytest

from tests.experiments.trials import begin, policy
from tonedown.access.gate import Credentials
from tonedown.errors import Refusal
from tonedown.experiments.control import Control
from tonedown.experiments.demo import fill_demo
from tonedown.experiments.design import Arm
from tonedown.services import services

MARKUP = '<i onclick="x">Hi</i>'


def experiment_form(*arms, **changes):
    fields = {"name": "Test", "coverage": 50, "window_days": 7, "post_source": "browser"}
    for position, arm in enumerate(arms):
        fields |= {f"arms.{position}.{name}": value for name, value in arm.model_dump().items()}
    return fields | {"arms": len(arms)} | changes


def secrets_on(page):
    return re.findall(r'class="secret">([^<]+)', page.text)


@pytest.fixture
def store(app):
    return services(app).store


def test_empty_pages_say_what_to_do(operator):
    assert "No experiments yet" in operator.get("/experiments").text
    assert operator.get("/access").text.count('class="empty"') == 3


def test_the_default_and_the_off_switch(operator, store):
    operator.post("/", mode="prompt", threshold="6.5", prompt="Sure?")
    assert policy(store).default.describe() == "prompt from intensity 6.5, “Sure?”"
    assert "All nudges are off" in operator.post("/switch", to="off").text
    assert policy(store).default.mode == "off"
    log = operator.get("/audit").text
    assert "<td>Switched all nudges off</td><td>ops</td>" in log


@pytest.mark.parametrize(
    "mistake", [{"coverage": "lots"}, {"arms.1.weight": "0"}, {"arms.2.name": "B"}, {"name": " "}]
)
def test_a_refused_experiment_keeps_what_was_typed(operator, mistake):
    arms = [Arm(name="A"), Arm(name="B"), Arm(name="C", prompt="Carefully chosen words")]
    page = operator.post("/experiments/new", **experiment_form(*arms, **mistake))
    assert (page.status_code, 'role="alert"' in page.text) == (400, True)
    assert 'value="Carefully chosen words"' in page.text


def test_adding_an_arm_keeps_the_others(operator):
    form = experiment_form(Arm(name="First"), Arm(name="Second"), resize=3)
    page = operator.post("/experiments/new", **form).text
    assert re.findall(r'name="arms.\d.name"[^>]*value="(\w+)"', page) == ["First", "Second", "C"]


def test_names_stay_text_on_every_page(operator):
    arms = [Arm(name="A"), Arm(name=MARKUP, mode="prompt", prompt=MARKUP)]
    operator.post("/experiments/new", **experiment_form(*arms, name=MARKUP))
    operator.post("/experiments/1/start")
    operator.post("/access/keys", key_name=MARKUP, origin="")
    operator.post("/team", name=MARKUP, role="moderator")
    for path in ("/", "/experiments", "/experiments/1", "/access", "/team", "/audit"):
        page = operator.get(path).text
        assert "&lt;i onclick" in page
        assert "<i " not in page


def test_each_button_of_an_experiment(operator, store):
    for _ in range(2):
        operator.post("/experiments/new", **experiment_form(Arm(name="A"), Arm(name="B")))
    operator.post("/experiments/2/discard")
    assert operator.get("/experiments/2").status_code == 404
    page = operator.post("/experiments/1/start").text
    assert "Too early to tell." in page
    assert "own model is the judge" in page
    operator.post("/experiments/1/ramp", coverage=80)
    operator.post("/experiments/1/pause")
    assert (policy(store).trial.coverage, policy(store).trial.running) == (80, False)
    assert "stopped before it could tell" in operator.post("/experiments/1/stop").text
    assert operator.post("/experiments/1/start").status_code == 409


def test_the_page_says_when_the_model_has_changed(operator, store):
    begin(Control(store, "tester"), "other weights")
    assert "model has changed since the start" in operator.get("/experiments/1").text


def test_simulated_results_are_marked_charted_and_adoptable(operator, store):
    fill_demo(store, writers=900, effect=-0.8, seed=0)
    page = operator.get("/experiments/1").text
    assert "Simulated: Rewrite lowers flagged posts by" in page
    assert (page.count("<polyline"), page.count('class="bar"')) == (2, 6)
    assert "CUPED" in page
    assert "Make the winner the default" in page
    assert "made-up writers" in operator.get("/").text
    export = operator.get("/experiments/1/export.csv")
    assert "simulated-experiment-1.csv" in export.headers["Content-Disposition"]
    assert len(export.text.splitlines()) == 901
    assert "was made the default" in operator.post("/experiments/1/adopt", arm="Prompt").text
    assert policy(store).default.mode == "prompt"


def test_the_calculator(operator):
    def size(**question):
        page = operator.get("/experiments/size", query_string=question).text
        return int(re.search(r'class="figure">([\d,]+)', page)[1].replace(",", ""))

    assert size(effect=-10) > size(effect=-20, arms=3) > size(effect=-20) > size(power=80)
    assert operator.get("/experiments/size?effect=0").status_code == 400


def test_keys_and_invites_are_shown_once_and_revoked(app, operator):
    access = services(app).access
    [token] = secrets_on(operator.post("/access/keys", key_name="Bot", origin=""))
    [link] = secrets_on(operator.post("/access/invites", invite_name="Club", uses=3, days=2))
    site = operator.post("/access/keys", key_name="Forum", origin="https://forum.example")
    assert [secret[:6] for secret in secrets_on(site)] == ["td_pk_", "td_ss_"]
    invite = access.invites.valid(link.partition("#invite=")[2])
    paired = access.pairing.redeem(access.pairing.offer(invite))
    page = operator.get("/access")
    assert (secrets_on(page), paired.id in page.text, "1 of 3" in page.text) == ([], True, True)

    for revoked, credential in [
        (access.secret_key(token).id, token),
        (paired.id, access.tokens.sign(paired)),
    ]:
        operator.post("/access/revoke", id=revoked)
        services(app).changes.poll()
        with pytest.raises(Refusal, match="revoked"):
            access.writer(Credentials(token=credential))
        assert f"Revoked {revoked}" in operator.get("/audit").text
