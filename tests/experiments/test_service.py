"""The measuring itself, with the shipped model as the judge."""

import random
from itertools import count

import pytest

from tests.experiments.trials import INSULT, ORDINARY, begin, counts, results, writers_in
from tonedown.access import Writer
from tonedown.errors import Refusal
from tonedown.experiments.design import Arm
from tonedown.experiments.service import Experiments
from tonedown.live.messages import Draft
from tonedown.scheduling import Scheduler
from tonedown.store.changes import Changes

event_ids = map(str, count())


class Worker:
    """Drives the service as a server's sockets do."""

    def __init__(self, store, engine):
        self.engine, self.changes = engine, Changes(store)
        self.experiments = Experiments(store, self.changes, Scheduler(engine=engine))

    def config(self, writer):
        self.changes.poll()
        return self.experiments.config(writer)

    def type(self, writer, text, draft="1", **options):
        message = Draft(field="reply", revision=1, text=text, draft=draft, **options)
        verdict = self.engine.check(text, threshold=self.config(writer).threshold_for(message))
        self.experiments.observe(writer, message, verdict)

    def report(self, writer, kind, draft="1", **details):
        self.changes.poll()
        event = {"id": next(event_ids), "type": kind, "draft": draft, **details}
        self.experiments.record(writer, event)


@pytest.fixture
def worker(store, engine):
    return Worker(store, engine)


@pytest.fixture
def trial(control, engine):
    return begin(control, engine.version)


def writer_in(trial, arm):
    return Writer(next(writers_in(trial, arm)), "extension", "invite")


def test_each_writer_gets_their_arm_and_the_rest_the_default(control, worker):
    trial = begin(
        control, arms=[Arm(name="A", mode="off"), Arm(name="B", threshold=7)], coverage=50
    )
    playground = Writer(writer_in(trial, 0).id, "playground", "invite")
    writers = [*(writer_in(trial, arm) for arm in (0, 1, None)), playground]
    assert [(c.mode, c.threshold, c.measuring) for c in map(worker.config, writers)] == [
        ("off", 5, True),
        ("rewrite", 7, True),
        ("rewrite", 5, False),
        ("rewrite", 5, False),
    ]


def test_a_writer_enters_at_their_first_flagged_draft(store, trial, worker):
    writer = writer_in(trial, 0)
    worker.type(writer, ORDINARY)
    worker.report(writer, "posted", text=ORDINARY)
    assert counts(store, trial, 0) == {}
    worker.type(writer, INSULT, draft="2")
    assert counts(store, trial, 0) == {"entered": 1, "flagged_drafts": 1}
    worker.report(writer, "posted", draft="2", text=ORDINARY)
    assert counts(store, trial, 0).items() >= {"posts": 1, "revised": 1}.items()


def test_arms_that_differ_only_in_threshold_give_no_winner(control, store, engine, worker):
    arms = [Arm(name="Eager", threshold=5), Arm(name="Lax", threshold=10)]
    trial = begin(control, engine.version, arms)
    assert engine.check(INSULT, threshold=5).flagged
    assert not engine.check(INSULT, threshold=10).flagged
    for arm, sensitivity in enumerate(["high", "low"]):
        behaviour = random.Random(0)
        for _, name in zip(range(100), writers_in(trial, arm), strict=False):
            writer = Writer(name, "extension", "invite")
            worker.type(writer, INSULT, sensitivity=sensitivity)
            worker.report(writer, "posted", text=behaviour.choice([INSULT, INSULT, ORDINARY]))
    found = results(store, trial, days_on=8)
    assert found.totals[0] == found.totals[1]
    assert found.main.means[0] > 0.5
    assert found.main.effects[1].difference.value == 0
    assert found.conclusion.winner is None


@pytest.mark.parametrize("arm", [0, 1])
@pytest.mark.parametrize("disguised", ["You are an i****", "You are an id1ot"])
def test_a_disguised_word_still_counts_as_flagged(store, trial, worker, arm, disguised):
    writer = writer_in(trial, arm)
    worker.type(writer, "You are an idiot")
    worker.report(writer, "posted", text=disguised)
    expected = {"flagged_posts": 1, "sent": 1, "disguised": 1}
    assert counts(store, trial, arm).items() >= expected.items()


@pytest.mark.parametrize("misspelt", ["idoit", "idot", "idiiot"])
def test_a_misspelling_does_not_pass_for_a_revision(store, trial, worker, misspelt):
    writer = writer_in(trial, 1)
    worker.type(writer, "You are an idiot")
    worker.report(writer, "posted", text=f"You are an {misspelt}")
    assert counts(store, trial, 1).items() >= {"flagged_posts": 1, "sent": 1}.items()


def test_other_weights_judge_nothing(control, store, engine, worker):
    trial = begin(control, "other weights")
    writer = writer_in(trial, 0)
    worker.type(writer, INSULT)
    worker.report(writer, "posted", text=INSULT)
    assert counts(store, trial, 0) == {}


@pytest.mark.parametrize("details", [{}, {"text": "word " * 10_001}])
def test_a_post_that_cannot_be_scored_is_not_clean(store, trial, worker, details):
    writer = writer_in(trial, 0)
    worker.type(writer, INSULT)
    worker.report(writer, "posted", **details)
    expected = {"entered": 1, "flagged_drafts": 1, "posts": 1, "unscored_posts": 1}
    assert counts(store, trial, 0) == expected


def test_a_delayed_post_counts_when_it_happened(store, trial, worker):
    writer = writer_in(trial, 0)
    worker.type(writer, INSULT)
    worker.report(writer, "posted", draft="2", text=ORDINARY, age_ms=600_000)
    assert "posts" not in counts(store, trial, 0)


def test_opting_out_ends_the_measuring_and_shows_in_a_guardrail(store, trial, worker):
    writer = writer_in(trial, 0)
    worker.type(writer, INSULT)
    worker.experiments.opt_out(writer, True)
    worker.report(writer, "posted", text=INSULT)
    config = worker.config(writer)
    assert (config.mode, config.measuring, config.opted_out) == ("rewrite", False, True)
    found = results(store, trial, days_on=8)
    assert (found.totals[0]["posts"], found.guardrails[1].means[0]) == (0, 1)
    worker.experiments.opt_out(writer, False)
    assert worker.config(writer).mode == "off"


def test_deleted_data_is_gone_and_stays_gone(store, trial, worker):
    writer = writer_in(trial, 1)
    worker.report(writer, "posted", text=INSULT)
    worker.experiments.forget(writer)
    # This worker has not yet heard of the deletion.
    worker.experiments.record(writer, {"id": "late", "type": "posted", "text": INSULT})
    assert counts(store, trial, 1) == {"erased": 1}
    with store.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM draft_records").scalar() == 0


@pytest.mark.parametrize(
    "details",
    [{"writer": "another"}, {"intensity": 1}, {"type": "flagged"}, {"text": INSULT}, {"id": ""}],
)
def test_a_client_cannot_report_a_score_or_for_another_writer(trial, worker, details):
    with pytest.raises(Refusal) as refused:
        worker.experiments.record(writer_in(trial, 1), {"id": "1", "type": "shown", **details})
    assert refused.value.code == "invalid_request"
    assert INSULT not in refused.value.message
