"""Scores posts for an experiment: one model and one threshold, whatever the writer's arm."""

from dataclasses import dataclass

from cachetools import TTLCache

from tonedown.experiments.design import HOUR
from tonedown.experiments.disguises import FlaggedWords, flagged_words, merge, restore
from tonedown.experiments.policy import Trial
from tonedown.scheduling import Scheduler
from tonedown.threads import off_loop
from tonedown_models.results import Result

REMEMBERED_WRITERS = 20_000


@dataclass(frozen=True, slots=True)
class Score:
    intensity: float | None = None  # None where the post could not be scored
    disguised: bool = False
    busy: bool = False


class Judge:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        # Words are part of a draft, so they stay in this worker's memory, and not for long.
        self._words: TTLCache[str, FlaggedWords] = TTLCache(REMEMBERED_WRITERS, HOUR)

    def can_judge(self, trial: Trial) -> bool:
        """Other weights would move the yardstick in the middle of the experiment."""
        return trial.model_version == self._scheduler.engine.version

    def remember(self, trial: Trial, writer_id: str, text: str, parent: str | None) -> None:
        """Notes a flagged draft's words. The writer's own verdict may have had other spans."""
        spans = self._check(writer_id, text, parent, trial.design.measuring_threshold).spans
        words = off_loop(flagged_words, text, spans)
        self._words[writer_id] = merge(self._words.get(writer_id, {}), words)

    def forget(self, writer_id: str) -> None:
        self._words.pop(writer_id, None)

    def score(self, trial: Trial | None, writer_id: str, text: str, parent: str | None) -> Score:
        """The post's intensity, with any word that the writer disguised put back."""
        if trial and not self.can_judge(trial):
            return Score()
        posted = self._check(writer_id, text, parent)
        if trial is None or posted.intensity is None:
            return Score(posted.intensity, busy=posted.status == "busy")
        threshold = trial.design.measuring_threshold
        # Correcting a typo in an insult disguises nothing, so misspellings count only if they pass.
        passes = posted.intensity < threshold
        plain = off_loop(restore, text, self._words.get(writer_id, {}), misspellings=passes)
        if plain == text:
            return Score(posted.intensity)
        restored = self._check(writer_id, plain, parent)
        if restored.status == "busy":
            return Score(busy=True)
        if restored.intensity is None or restored.intensity < threshold:
            return Score(posted.intensity)
        return Score(max(posted.intensity, restored.intensity), disguised=True)

    def _check(
        self, writer_id: str, text: str, parent: str | None, threshold: float = 10
    ) -> Result:
        return self._scheduler.check(writer_id, [text], parent=parent, threshold=threshold)[0]
