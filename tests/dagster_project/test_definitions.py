import dagster as dg

from dagster_project.definitions import definitions
from dagster_project.lineage import STEPS
from dagster_project.partitions import NAME, sync
from pm_pipeline.feeds.discovery.catalogue import Catalogue, DeliveryEntry, Part


def selected_by(job):
    return {key.path[0] for key in definitions.resolve_job_def(job).asset_layer.executable_asset_keys}


def test_the_whole_graph_loads_with_its_sensor_running():
    dg.Definitions.validate_loadable(definitions)
    assert [sensor.default_status for sensor in definitions.sensors] == [dg.DefaultSensorStatus.RUNNING]


def test_every_asset_is_described_and_leads_from_the_sources_to_the_report():
    specs = {spec.key.path[0]: spec for spec in definitions.resolve_all_asset_specs()}
    reached = {"report"}
    for _ in specs:
        reached |= {dep.asset_key.path[0] for name in reached for dep in specs[name].deps}
    assert reached == set(specs) == {"xg_study", *(step.name for step in STEPS)}
    assert all(spec.description and spec.group_name != "default" for spec in specs.values())
    with_rows = {name for name, spec in specs.items() if spec.description.startswith("One row")}
    assert with_rows == {name for name, spec in specs.items() if "dagster/column_schema" in spec.metadata}
    assert set(specs) - with_rows == {"xg_model", "warehouse", "report"}


def test_the_jobs_cover_all_that_can_be_materialised_which_leaves_out_the_study():
    everything = {key.path[0] for key in definitions.resolve_asset_graph().materializable_asset_keys}
    assert "xg_study" not in everything
    assert selected_by("scan") | selected_by("load") | selected_by("refit") == everything - {
        "raw_feed"
    }  # a scan records it
    assert selected_by("refit") - selected_by("publish") == {"shot_xg", "win_probabilities", "stint_targets"}
    assert definitions.resolve_job_def("publish").partitions_def is None


def test_partitions_are_in_order_however_they_arrive():
    with dg.DagsterInstance.ephemeral() as instance:
        for keys in ("B/2 D/1", "B/1 B/2 D/1", "A/3 B/2 D/1 D/2", "A/3 D/2", ""):
            parts = dict.fromkeys(reversed(keys.split()), Part("", ""))
            sync(instance, Catalogue(deliveries={"tables:": DeliveryEntry("", parts)}))
            assert instance.get_dynamic_partitions(NAME) == keys.split()
