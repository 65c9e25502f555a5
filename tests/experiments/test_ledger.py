import csv
import io
import random

import pytest

from tests.experiments.trials import ARMS, begin, counts, policy, results, writers_in
from tonedown.experiments import export, ledger
from tonedown.experiments.control import find_experiment
from tonedown.experiments.design import DAY, Arm
from tonedown.experiments.ledger import Happening


def enter(store, writer, *happenings):
    with store.write() as session:
        for happening in happenings:
            ledger.enter_happening(session, policy(store).trial, writer, happening)


def post(draft, at, intensity, **details):
    return Happening("posted", draft, at, intensity=intensity, **details)


def exported(store, trial):
    with store.read() as session:
        experiment = find_experiment(session, trial.id)
    text = "".join(export.export_csv(store, experiment, trial.started_at + 30 * DAY))
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("seed", range(8))
def test_repeats_and_disorder_change_no_count(control, store, seed):
    trial = begin(control)
    at, shuffle = trial.started_at + 1, random.Random(seed).sample
    drafts = [
        [
            *(Happening(kind, "1", at) for kind in ("flagged", "shown", "accepted")),
            post("1", at, 1),
        ],
        [Happening("flagged", "2", at), post("2", at, None), post("2", at, 6, disguised=True)],
        [Happening(kind, "3", at) for kind in ("flagged", "shown", "dismissed", "abandoned")],
        [post("4", at, None)],
    ]
    for draft in drafts:
        enter(store, next(writers_in(trial, 1)), *shuffle(draft * 2, 2 * len(draft)))
    assert counts(store, trial, 1) == {
        **{"entered": 1, "posts": 3, "flagged_posts": 1, "unscored_posts": 1},
        **{"flagged_drafts": 3, "sent": 1, "revised": 1, "cancelled": 1, "disguised": 1},
        **{"shown": 2, "accepted": 1, "dismissed": 1, "band_1": 1, "band_5": 1},
    }
    assert counts(store, trial, 0) == {}


def test_only_the_window_after_entry_counts(control, store):
    trial = begin(control, window_days=2)
    entry = trial.started_at + DAY
    enter(
        store,
        next(writers_in(trial, 0)),
        post("before", entry - 60, 1),
        post("overtook the first", entry + 60, 1),
        post("first", entry, 6),
        post("delayed", entry - 30, 1),
        post("later", entry + 1.5 * DAY, 8),
        post("after", entry + 2.1 * DAY, 8),
    )
    [row] = exported(store, trial)
    assert [row[name] for name in ("posts", "later_flagged", "late_drafts")] == ["3", "1", "1"]
    assert results(store, trial, days_on=2.9).main.means == [None, None]
    closed = results(store, trial, days_on=3.1)
    assert [row.means[0] for row in (closed.main, *closed.secondary)] == [2, 2 / 3, 5, 1, 0]
    assert [row.means[0] for row in closed.guardrails] == [3, 0, 0, 0]


def test_stopping_leaves_out_windows_that_were_cut_short(control, store):
    trial = begin(control)
    enter(store, next(writers_in(trial, 0)), post("1", trial.started_at, 6))
    control.stop(trial.id)
    totals = results(store, trial, days_on=100).totals[0]
    assert (totals["entered"], totals["finished"]) == (1, 0)


def test_nobody_enters_during_a_pause(control, store):
    trial = begin(control)
    control.pause(trial.id)
    enter(store, next(writers_in(trial, 0)), post("1", trial.started_at, 6))
    assert counts(store, trial, 0) == {}


@pytest.mark.parametrize(("source", "flagged"), [("browser", 1), ("site", 0)])
def test_a_post_that_both_report_counts_once(control, store, source, flagged):
    trial = begin(control, post_source=source)
    at = trial.started_at
    enter(store, next(writers_in(trial, 0)), post("1", at, 6), post("1", at, 2, source="site"))
    totals = results(store, trial).totals[0]
    assert (totals["posts"], totals["flagged_posts"], totals["sent"]) == (1, flagged, 1)


def test_history_is_what_came_before_the_start(control, store):
    trial = begin(control)
    start = trial.started_at
    earlier = [post("a", start - 40 * DAY, 6), post("b", start - DAY, 6), post("c", start - 1, 2)]
    enter(store, "sam", *earlier, post("d", start + 1, 2), post("e", start + 2, 6))
    [row] = exported(store, trial)
    assert (row["history_posts"], row["history_flagged"], row["posts"]) == ("2", "1", "1")


def test_an_arm_that_loses_its_writers_sounds_the_alarm(control, store):
    trial = begin(control)
    for _, writer in zip(range(15), writers_in(trial, 1), strict=False):
        enter(store, writer, post("1", trial.started_at, 6))
    assert results(store, trial).conclusion.outcome == "untrustworthy"


def test_the_export_has_each_writer_once_and_no_formula(control, store, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 2)
    trial = begin(control, arms=(ARMS[0], Arm(name='=SUM(A1), "x"')))
    for _, writer in zip(range(5), writers_in(trial, 1), strict=False):
        enter(store, writer, post("1", trial.started_at, 6))
    rows = exported(store, trial)
    assert len({row["writer"] for row in rows}) == len(rows) == 5
    assert {(row["arm"], row["window_closed"]) for row in rows} == {('\'=SUM(A1), "x"', "1")}
