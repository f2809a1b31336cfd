import dagster as dg

from dagster_project.definitions import definitions
from pm_pipeline.steps.graph import STEPS


def test_the_whole_graph_loads_with_its_sensor_running():
    dg.Definitions.validate_loadable(definitions)
    assert [sensor.default_status for sensor in definitions.sensors] == [dg.DefaultSensorStatus.RUNNING]


def test_every_asset_is_described_and_leads_from_the_sources_to_the_report():
    specs = {spec.key.path[0]: spec for spec in definitions.resolve_all_asset_specs()}
    reached = {"report"}
    for _ in specs:
        reached |= {dep.asset_key.path[0] for name in reached for dep in specs[name].deps}
    assert reached == set(specs) == {"source_files", "warehouse", "report", *(step.name for step in STEPS)}
    assert all(spec.description and spec.group_name != "default" for spec in specs.values())
    assert all("dagster/column_schema" in specs[step.name].metadata for step in STEPS)
