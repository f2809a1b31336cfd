"""Wyscout: its open data set, and version 3 of its API. They give players the same ids."""

from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, Provider
from pm_pipeline.feeds.providers.wyscout import api, open_data
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile


def recognise(file: SourceFile, head: str) -> Label | None:
    return open_data.recognise(file, head) or api.recognise(file, head)


def group(files: Labelled) -> Deliveries:
    yield from open_data.group([(file, label) for file, label in files if label.role not in api.ROLES])
    yield from api.group([(file, label) for file, label in files if label.role in api.ROLES])


def read(delivery: Delivery) -> Feed:
    return (api if delivery.keys() & api.ROLES else open_data).read(delivery)


PROVIDER = Provider("wyscout", recognise, group, read)
