"""One module per provider. The first to recognise a file has it."""

from pm_pipeline.feeds.providers import fifa, odds, opta, statsbomb, statsperform, tables, understat, wyscout

PROVIDERS = {
    module.PROVIDER.name: module.PROVIDER
    for module in (wyscout, opta, statsperform, statsbomb, understat, tables, odds, fifa)
}
