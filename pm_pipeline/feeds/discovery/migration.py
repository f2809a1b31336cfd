"""Opening what a home has stored, in whichever released format."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from pm_pipeline.errors import DamagedStoreError
from pm_pipeline.feeds.discovery.catalogue import Catalogue, read_part, write_part
from pm_pipeline.feeds.schema import PARTS, REJECTED, Feed
from pm_pipeline.home import Home
from pm_pipeline.paths import as_text, is_inside
from pm_pipeline.table import Frames, nulls


def open_catalogue(home: Home) -> Catalogue:
    """In today's format, and mended. Call with the home's work lock held."""
    catalogue = Catalogue.load(home)
    if catalogue.format == 1:
        _from_format_1(home.create(), catalogue)
    catalogue.mend(home)
    return catalogue


def _from_format_1(home: Home, catalogue: Catalogue) -> None:
    """Only what cannot be made again is carried over: what was read from the sources, and the xG study."""
    for study in home.store.glob("assets/xg_study/*/[!.]*.duckdb"):
        if study.name.count(".") == 2:
            study.rename(study.with_suffix(f".{study.stat().st_size}.duckdb"))
    for entry in catalogue.deliveries.values():
        old, entry.parts = entry.parts, {}
        for key, part in old.items():
            with suppress(DamagedStoreError):
                entry.parts[key] = write_part(home, Path(part.file_name).stem, _feed_of_format_1(read_part(home, part)))
    for file in catalogue.files.values():
        file.size = int(file.stamp.partition("-")[0] or 0)
    catalogue.sources = [_as_it_was(as_text(source), catalogue) for source in home.sources()]
    catalogue.format = 2
    catalogue.save(home)


def _feed_of_format_1(frames: Frames) -> Feed:
    if "listed_matches" in frames:
        listed = frames["listed_matches"] = frames["listed_matches"].with_columns(
            nulls(*(f"{part}_file" for part in PARTS))
        )
        frames["findings"] = listed.drop_nulls("fault").with_columns(outcome=pl.lit(REJECTED), reason="fault")
    if "lineups" in frames:
        frames["lineups"] = frames["lineups"].with_columns(nulls("name"))
    if "fifa_rows" in frames:
        frames["fifa_rows"] = frames["fifa_rows"].with_columns(nulls("overall"))
    return Feed.of(frames)


def _as_it_was(source: str, catalogue: Catalogue) -> str:
    """Format 1 has no list of sources, and the home may have moved since, with those inside it."""
    if any(is_inside(path, source) for path in catalogue.files):
        return source
    places = (place for path in map(Path, catalogue.files) for place in (path, *path.parents))
    return next((str(place) for place in places if place.name == Path(source).name), source)
