from contextlib import ExitStack

import pytest

from agent.assistant import Assistant
from agent.settings import AssistantSettings
from balcao.shop import DEMO, Shop
from records.settings import RecordsSettings
from records.store import Records
from tests.agent.shop import Clock, Customer, build_index


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def visit(tmp_path, clock):
    """Open the shop and return a customer. A second call is a restart on the same records."""
    with ExitStack() as stack:

        def open_shop(index=None, rules=None, wording=None, **settings):
            records = Records(tmp_path, RecordsSettings(sync_to_disk=False), clock=clock)
            assistant = Assistant(
                index or build_index(),
                stack.enter_context(records),
                settings=AssistantSettings(**settings),
                wording=wording,
                rules=rules,
                clock=clock,
            )
            return Customer(assistant)

        yield open_shop


@pytest.fixture
def customer(visit):
    return visit()


@pytest.fixture(scope="session")
def demo_index(tmp_path_factory):
    return Shop.open(DEMO, state=tmp_path_factory.mktemp("demo")).index
