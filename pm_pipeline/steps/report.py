"""Publishing the report."""

from pathlib import Path

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import Publication
from pm_pipeline.home import Home
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.report.site import write_report
from pm_pipeline.steps.warehouse import warehouse


def _write(_: Inputs, home: Home) -> list[Path]:
    with Warehouse(home.root) as published:
        return write_report(published, home.report)


report = Publication(
    name="report",
    group="published",
    description="The report for analysts, which opens from disk.",
    module=__name__,
    folders=("report/static", "sql/queries"),
    reads=[warehouse],
    path=lambda home: home.report,
    write=_write,
)
