"""Tables as files that other programs open."""

from pathlib import Path

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.files import replacing
from pm_pipeline.home import Home
from pm_pipeline.queries.warehouse import Warehouse

SUFFIXES = (".csv", ".xlsx", ".parquet")
MOST_EXCEL_ROWS = 1_048_575
TEXT_ONLY = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}


def with_provider_ids(warehouse: Warehouse, frame: pl.DataFrame) -> pl.DataFrame:
    """Beside `player_id`, the player's name and a column such as `wyscout_id` for each feed."""
    if "player_id" not in frame.columns or (ids := warehouse.query("provider_ids")).is_empty():
        return frame
    wide = ids.pivot("feed", index=["player_id", "name"], values="id")
    new = [name for name in wide.columns if name not in frame.columns]
    joined = frame.join(wide.select("player_id", *new), on="player_id", how="left", maintain_order="left")
    after = frame.columns.index("player_id") + 1
    return joined.select(*frame.columns[:after], *new, *frame.columns[after:])


def save(frame: pl.DataFrame, path: Path, home: Home) -> None:
    """The file's suffix chooses the format."""
    require_outside_sources(path, home)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise PlusMinusError(f"{path}: the name must end in {', '.join(SUFFIXES)}.")
    if suffix == ".xlsx" and frame.height > MOST_EXCEL_ROWS:
        raise PlusMinusError(f"{path}: {frame.height:,} rows are more than Excel holds. Use .csv or .parquet.")
    with replacing(path) as draft:
        if suffix == ".parquet":
            frame.write_parquet(draft)
        elif suffix == ".csv":
            as_csv_cells(frame).write_csv(draft, include_bom=True)  # without the mark, Excel garbles accents
        else:
            from xlsxwriter import Workbook

            with Workbook(draft, TEXT_ONLY) as workbook:
                _flat(frame).write_excel(workbook, autofit=True, dtype_formats={pl.Int32: "0", pl.Int64: "0"})


def require_outside_sources(path: Path, home: Home) -> None:
    if any(path.resolve().is_relative_to(source) for source in home.sources()):
        raise PlusMinusError(f"{path} is in a source folder, where it could replace your data: save it elsewhere.")


def as_csv_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet would run a cell such as `=1+1`, so it gets the apostrophe that marks text."""
    return _flat(frame).with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.selectors.list().as_expr().cast(pl.List(pl.String)).list.join(" | "))
