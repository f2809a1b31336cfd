"""What could have been known on an earlier day: the basis of history and of the backtest."""

import datetime as dt
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.evaluation.tuning import Tuning, tune
from pm_pipeline.inplay.hazards import Hazards, fit_hazards
from pm_pipeline.inplay.targets import stint_targets
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.model import RatingModel
from pm_pipeline.ratings.models import MODELS
from pm_pipeline.settings import Settings
from pm_pipeline.table import Frames, digest
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import XgModel, fit_xg, training_facts

DATES_AT_ONCE = 16  # whose results are held in memory
LEARNING_SETTINGS = ("window_days", "penalties", "half_lives_days", "xg")


@dataclass(frozen=True)
class Vintage:
    """Everything learned from the matches before one day."""

    learned_on: dt.date
    xg: XgModel
    hazards: Hazards
    tuning: Tuning


@dataclass(frozen=True)
class WalkForward:
    timeline: Timeline
    keeper_ratings: pl.DataFrame
    settings: Settings
    cache: Cache
    progress: Callable[[str], None]
    models: Sequence[RatingModel] = MODELS
    forecasts: bool = True  # or it only rates, and needs no probits
    _just_learned: dict[tuple[dt.date, dt.date], Targets] = field(default_factory=dict)
    unconverged: list[str] = field(default_factory=list)  # in the vintages used so far

    def key(self, until: dt.date, *more: object) -> str:
        """Changes whenever anything from before `until` does, and for nothing later."""
        is_earlier, settings = pl.col("date") < until, [getattr(self.settings, name) for name in LEARNING_SETTINGS]
        return digest(
            self.timeline.corpus.fingerprint(is_earlier),
            self._keepers.filter(is_earlier),
            self._outside.filter(is_earlier),
            settings,
            *more,
        )

    def vintage(self, date: dt.date, until: dt.date | None = None) -> Vintage:
        """If it has to be learned, that is on the targets `until` a later day, which its use then shares."""

        def learn() -> Vintage:
            self.progress(f"Learning from the matches before {date}")
            xg, hazards = self.target_models(date)
            targets = self.targets(xg, hazards, until or date)
            if until:
                self._just_learned[date, until] = targets
            return Vintage(
                date, xg, hazards, tune(self.timeline, targets, date, self.settings, self.models, self.forecasts)
            )

        return self.cache.recall(f"vintage-{date}" + "-ratings" * (not self.forecasts), self.key(date), learn)

    def targets_of(self, vintage: Vintage, until: dt.date) -> Targets:
        """With all that tuning has worked out from them, if it has just done so."""
        found = self._just_learned.pop((vintage.learned_on, until), None)
        return self.targets(vintage.xg, vintage.hazards, until) if found is None else found

    def target_models(self, date: dt.date) -> tuple[XgModel, Hazards]:
        known = self.timeline.corpus.before(date)
        return fit_xg(training_facts(known, self.keeper_ratings), self.settings.xg), fit_hazards(known)

    def targets(self, xg: XgModel, hazards: Hazards, until: dt.date) -> Targets:
        """Of all the matches before `until`: a model may remember further back than the window."""
        needed = self.timeline.corpus.before(until)
        facts = shot_facts(needed, self.keeper_ratings)
        shot_xg = facts.select("match_id", "shot", xg.score(facts))
        return self.timeline.targets(shot_xg, stint_targets(needed, shot_xg, hazards))

    @cached_property
    def _outside(self) -> pl.DataFrame:
        return self.timeline.outside.hashes(self.timeline.corpus)

    @cached_property
    def _keepers(self) -> pl.DataFrame:
        corpus = self.timeline.corpus
        faced = corpus.placed_shots.select("match_id", "keeper_id").unique().join(corpus.matches, on="match_id")
        return self.keeper_ratings.join(faced.group_by("keeper_id").agg(pl.col("date").min()), on="keeper_id")


def in_vintage(
    walk: WalkForward,
    learned_on: dt.date,
    slots: dict[dt.date, tuple[str, str]],
    work: Callable[[Vintage, Targets, dt.date], Frames],
    reach: Callable[[dt.date], dt.date] = lambda date: date,
) -> Iterator[Frames]:
    """`work` for each date, recalled from its slot and key if it was done before. Only one is unpacked at a time.

    `reach` gives the day before which the work on a date may need targets.
    """
    if not slots:
        return
    missing = [date for date, (slot, key) in slots.items() if not walk.cache.has(slot, key)]
    vintage = walk.vintage(learned_on, reach(missing[-1]) if missing else None)
    walk.unconverged.extend(f"From the matches before {learned_on}, {each}." for each in vintage.tuning.unconverged)
    if missing:
        walk.progress(f"Rating on {len(missing)} days from {missing[0]} to {missing[-1]}")
        targets = walk.targets_of(vintage, reach(missing[-1]))

    def packed(date: dt.date) -> dict[str, bytes]:
        return {name: _as_parquet(frame) for name, frame in work(vintage, targets, date).items()}

    dates = list(slots)
    for batch in (dates[first : first + DATES_AT_ONCE] for first in range(0, len(dates), DATES_AT_ONCE)):
        for tables in in_threads(lambda date: walk.cache.recall(*slots[date], partial(packed, date)), batch):
            yield {name: pl.read_parquet(content) for name, content in tables.items()}


def _as_parquet(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(content := io.BytesIO(), compression="lz4", statistics=False)
    return content.getvalue()
