"""What could have been known on an earlier day: the basis of history and of the backtest."""

import datetime as dt
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, TypeVar

import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.evaluation.calendar import training_cutoff
from pm_pipeline.evaluation.tuning import Tuning, tune
from pm_pipeline.inplay.hazards import Hazards, fit_hazards
from pm_pipeline.inplay.targets import stint_targets
from pm_pipeline.parallel import as_they_come, overlapping
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.model import RatingModel
from pm_pipeline.ratings.models import MODELS
from pm_pipeline.settings import Settings
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames, digest
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import XgModel, fit_xg, training_facts

T = TypeVar("T")
Scored = tuple[pl.DataFrame, pl.DataFrame]  # the shots' xG, and the stints' targets

LEARNING_SETTINGS = ("window_days", "penalties", "half_lives_days", "xg")
MATCHES_AT_ONCE = 15_000


class TargetModels(NamedTuple):
    learned_on: dt.date
    xg: XgModel
    hazards: Hazards


@dataclass(frozen=True)
class WalkForward:
    timeline: Timeline
    keeper_ratings: pl.DataFrame
    settings: Settings
    cache: Cache
    progress: Callable[[str], None]
    known: Callable[[dt.date], object] = (
        repr  # a fingerprint of what was known before a day, if the cache keeps anything
    )
    models: Sequence[RatingModel] = MODELS
    forecasts: bool = True  # or it only rates, and needs no baselines
    unconverged: list[str] = field(default_factory=list)  # in the vintages used so far

    def key(self, until: dt.date, *more: object) -> str:
        """Changes whenever anything from before `until` does, and for nothing later."""
        return digest(self.known(until), [getattr(self.settings, name) for name in LEARNING_SETTINGS], *more)

    def target_models(self, date: dt.date) -> TargetModels:
        def learn() -> TargetModels:
            self.progress(f"Learning from the matches before {date}")
            known = self.timeline.corpus.before(date)
            xg = fit_xg(training_facts(known, self.keeper_ratings), self.settings.xg)
            return TargetModels(date, xg, fit_hazards(known))

        return self.cache.recall(f"target-models-{date}", self.key(date), learn)

    def targets(self, models: TargetModels, until: dt.date) -> Targets:
        """Of all the matches before `until`: a model may remember further back than the window."""
        corpus = self.timeline.corpus

        def score_part(part: Corpus) -> Scored:
            facts = shot_facts(part, self.keeper_ratings)
            shot_xg = facts.select("match_id", "shot", models.xg.score(facts))
            return shot_xg, stint_targets(part, shot_xg, models.hazards)

        def score(first: dt.date, after: dt.date) -> Scored:
            parts = corpus.where(pl.col("date").is_between(first, after, "left")).in_parts(MATCHES_AT_ONCE)
            return _together(map(score_part, parts))

        # A refit scores only the matches of the current quarter.
        if until <= (settled := training_cutoff(corpus.matches["date"])):
            return self.timeline.targets(*score(dt.date.min, until))
        slot, key = f"targets-{models.learned_on}", self.key(max(settled, models.learned_on), settled)
        earlier = self.cache.recall(slot, key, lambda: score(dt.date.min, settled))
        return self.timeline.targets(*_together([earlier, score(settled, until)]))

    def tuning(self, date: dt.date, targets: Callable[[], Targets]) -> Tuning:
        """History and the backtest share each model's search, if they learn on the same day."""

        def recall(name: str, compute: Callable[[], T]) -> T:
            return self.cache.recall(f"tuning-{date}-{name}", self.key(date), compute)

        def learn() -> Tuning:
            return tune(self.timeline, targets(), date, self.settings, self.models, self.forecasts, recall)

        return recall("for-forecasts" if self.forecasts else "for-ratings", learn)


class Vintage(NamedTuple):
    """What was learned from the matches before one day, and the dates on which it is used."""

    learned_on: dt.date
    slots: dict[dt.date, tuple[str, str]]  # for each date, its slot in the cache and its key


def in_vintages(
    walk: WalkForward,
    vintages: Sequence[Vintage],
    work: Callable[[Tuning, Targets, dt.date], Frames],
    ends: Mapping[dt.date, dt.date],
) -> Iterator[Frames]:
    """`work` for each date, unless it was done before. `ends` has the day before which it may need targets."""

    def prepare(vintage: Vintage) -> tuple[Tuning, Iterator[dict[str, bytes]]]:
        learned_on, slots = vintage
        missing = [date for date, (slot, key) in slots.items() if not walk.cache.has(slot, key)]
        models = walk.target_models(learned_on)
        targets = cache(lambda: walk.targets(models, ends[missing[-1]] if missing else learned_on))
        tuning = walk.tuning(learned_on, targets)
        if missing:
            walk.progress(f"Rating on {len(missing)} days from {missing[0]} to {missing[-1]}")
            targets()  # before the threads ask for them

        def packed(date: dt.date) -> dict[str, bytes]:
            return {name: _as_parquet(frame) for name, frame in work(tuning, targets(), date).items()}

        return tuning, as_they_come(lambda date: walk.cache.recall(*slots[date], partial(packed, date)), list(slots))

    vintages = [vintage for vintage in vintages if vintage.slots]
    for (learned_on, _), (tuning, dates) in zip(vintages, overlapping(prepare, vintages), strict=True):
        walk.unconverged.extend(f"From the matches before {learned_on}, {each}." for each in tuning.unconverged)
        yield from ({name: pl.read_parquet(content) for name, content in tables.items()} for tables in dates)


def _together(parts: Iterable[Scored]) -> Scored:
    shots, stints = zip(*parts, strict=True)
    return pl.concat(shots), pl.concat(stints)


def _as_parquet(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(content := io.BytesIO(), compression="lz4", statistics=False)
    return content.getvalue()
