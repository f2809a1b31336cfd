"""One module per provider. The first to recognise a file has it."""

from pm_pipeline.feeds.providers import (
    api_football,
    espn,
    fifa,
    odds,
    opta,
    statsbomb,
    statsperform,
    tables,
    transfermarkt,
    understat,
    wyscout,
)

PROVIDERS = {
    module.PROVIDER.name: module.PROVIDER
    for module in (
        wyscout,
        espn,
        api_football,
        opta,
        statsperform,
        statsbomb,
        understat,
        transfermarkt,
        tables,
        odds,
        fifa,
    )
}
