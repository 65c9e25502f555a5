"""Experiments as one worker's sockets meet them: configs out; verdicts and events in."""

import time

from cachetools import LRUCache
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from tonedown.errors import Refusal, parse
from tonedown.experiments import ledger
from tonedown.experiments.design import PostSource
from tonedown.experiments.events import Event, Report
from tonedown.experiments.judge import REMEMBERED_WRITERS, Judge, Score
from tonedown.experiments.ledger import Happening
from tonedown.experiments.policy import Policy
from tonedown.experiments.tables import OptOut
from tonedown.live.nudges import CONFIG, Config, Draft, Writer
from tonedown.scheduling import Scheduler
from tonedown.store import Store
from tonedown.store.changes import Changes, announce
from tonedown_models.results import Result


class Experiments:
    """Configs come from memory, so that writers are still served while the database is away."""

    def __init__(self, store: Store, changes: Changes, scheduler: Scheduler) -> None:
        self._store = store
        self._judge = Judge(scheduler)
        self._known_flagged: LRUCache[tuple[int, str, str], None] = LRUCache(REMEMBERED_WRITERS)
        self._reload(None)
        changes.subscribe(CONFIG, self._reload)

    def config(self, writer: Writer) -> Config:
        trial, arm = self._policy.trial, self._arm_of(writer)
        nudge = self._policy.default if trial is None or arm is None else trial.design.arms[arm]
        return Config(
            mode=nudge.mode,
            threshold=nudge.threshold,
            prompt=nudge.prompt,
            measuring=arm is not None,
            opted_out=writer.id in self._opted_out,
        )

    def observe(self, writer: Writer, draft: Draft, result: Result) -> None:
        """Enters the writer at their first flagged draft, by the experiment's own threshold."""
        trial = self._policy.trial
        if trial is None or self._arm_of(writer) is None or not self._judge.can_judge(trial):
            return
        if result.intensity is None or result.intensity < trial.design.measuring_threshold:
            return
        draft_id, at = draft.draft or draft.field, time.time()
        self._judge.remember(trial, writer.id, draft.text, draft.parent)
        if (trial.id, writer.id, draft_id) not in self._known_flagged:
            self._enter(writer, Happening("flagged", draft_id, at))
            self._known_flagged[trial.id, writer.id, draft_id] = None

    def record(self, writer: Writer, event: object) -> None:
        """An event that waited out a disconnection still counts if a pause has begun since."""
        report = parse(Event, event)
        trial = self._policy.trial
        if trial is None or not self._takes_part(writer) or not trial.covers(writer.id):
            return
        at, draft_id = report.happened_at(time.time()), report.draft or report.id
        if report.type == "switched_off":
            with self._store.write() as session:
                ledger.note_switching_off(session, trial, writer.id, at)
        elif report.type == "posted":
            self._record_post(writer, report, "browser", draft_id)
        else:
            self._enter(writer, Happening(report.type, draft_id, at))

    def record_site_post(self, writer: Writer, post: Report) -> None:
        """Outside an experiment, it becomes history that sharpens the next one."""
        if self._takes_part(writer):
            self._record_post(writer, post, "site", post.id)

    def opt_out(self, writer: Writer, opted_out: bool) -> None:
        with self._store.write() as session:
            self._set_opt_out(session, writer, opted_out)

    def forget(self, writer: Writer) -> None:
        """Also opts out: otherwise the next flagged draft would start a new record."""
        self._judge.forget(writer.id)
        with self._store.write() as session:
            self._set_opt_out(session, writer, True)
            ledger.erase(session, writer.id)

    def _record_post(self, writer: Writer, post: Report, source: PostSource, draft: str) -> None:
        at, score = post.happened_at(time.time()), Score()
        if post.text is not None:
            score = self._judge.score(self._policy.trial, writer.id, post.text, post.parent)
        self._enter(
            writer, Happening("posted", draft, at, source, score.intensity, score.disguised)
        )
        if score.busy:
            raise Refusal(
                "busy", "The post is counted but not scored. Send it again.", retry_after=2
            )

    def _enter(self, writer: Writer, happening: Happening) -> None:
        with self._store.write() as session:
            # Memory lags by a moment, in which deleted data must not come back.
            if session.get(OptOut, writer.id) is None:
                ledger.enter_happening(session, self._policy.trial, writer.id, happening)

    def _set_opt_out(self, session: Session, writer: Writer, opted_out: bool) -> None:
        if opted_out:
            session.merge(OptOut(writer_id=writer.id))
            ledger.note_switching_off(session, self._policy.trial, writer.id, time.time())
        else:
            session.execute(delete(OptOut).filter_by(writer_id=writer.id))
        announce(session, CONFIG, writer.id)

    def _takes_part(self, writer: Writer) -> bool:
        return writer.kind != "playground" and writer.id not in self._opted_out

    def _arm_of(self, writer: Writer) -> int | None:
        trial = self._policy.trial
        return trial.arm_of(writer.id) if trial and self._takes_part(writer) else None

    def _reload(self, writer_id: str | None) -> None:
        with self._store.read() as session:
            if writer_id is None:
                self._opted_out = set(session.scalars(select(OptOut.writer_id)))
                self._policy = Policy.load(session)
            elif session.get(OptOut, writer_id):
                self._opted_out.add(writer_id)
            else:
                self._opted_out.discard(writer_id)
