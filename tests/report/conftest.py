import pytest

from pm_pipeline.api import Ratings
from tests.support.pages import opened
from tests.support.servers import browser


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture(params=[1280, 375], ids=["wide", "narrow"])
def page(request, chromium, rated_home):
    with opened(chromium, rated_home, request.param) as shown:
        yield shown


@pytest.fixture
def ratings(rated_home):
    with Ratings(rated_home.root) as published:
        yield published
