import re
from contextlib import ExitStack, closing
from itertools import count

import pytest

from agent.model.settings import ModelSettings
from agent.model.trial import TRIAL_CATALOG
from balcao.settings import SETTINGS_FILE, read_settings
from balcao.shop import DEMO, Shop
from tests.agent.model.scripted import ScriptedServer, answer
from tests.agent.shop import build_index


class Counter:
    """A small shop whose assistant is asked each question in a new conversation."""

    def __init__(self, shop):
        self.shop = shop
        self.assistant = shop.assistant
        self.conversations = count()

    def ask(self, *texts):
        """Return the last reply, without the reference that differs every time."""
        conversation = f"customer-{next(self.conversations)}"
        for text in texts:
            self.turn = self.assistant.reply(conversation, text)
        self.trace = self.shop.records.traces.get(self.turn.ref)
        return re.sub(rf"\s*Ref\. {self.turn.ref}", "", self.turn.reply)

    def noted(self, name):
        return [step for step in self.trace.steps if step["step"] == name]

    @property
    def refusals(self):
        return [step["reason"] for step in self.noted("calls_refused")]

    @property
    def drafts_passed(self):
        return [step["ok"] for step in self.noted("draft") if step["by"] == "model"]


@pytest.fixture(scope="package")
def open_counter(tmp_path_factory):
    with ExitStack() as shops:

        def open_with(assistant=None, catalog=TRIAL_CATALOG, state=None, **model):
            settings = read_settings(DEMO / SETTINGS_FILE, {})
            changed = {
                "model": ModelSettings(**model),
                "assistant": assistant or settings.assistant,
            }
            state = state or tmp_path_factory.mktemp("state")
            shop = Shop(DEMO, settings.model_copy(update=changed), catalog, state)
            return Counter(shops.enter_context(closing(shop)))

        yield open_with


@pytest.fixture(scope="package")
def _server():
    server = ScriptedServer()
    yield server
    server.stop()


@pytest.fixture
def server(_server):
    _server.script()
    return _server


@pytest.fixture(scope="package")
def with_model(open_counter, _server):
    return lambda **options: open_counter(name="scripted", base_url=_server.url, **options)


@pytest.fixture(scope="package")
def model(with_model):
    return with_model()


@pytest.fixture(scope="package")
def _stocked(with_model):
    counter = with_model()
    counter.assistant.swap_index(build_index())
    return counter


@pytest.fixture
def led(_stocked, server):
    """Play a conversation at a larger shop. Each turn is a message and the model's calls."""

    def play(*turns):
        server.script([answer(calls=calls) for _, *calls in turns], answer(""))
        _stocked.reply = _stocked.ask(*(message for message, *_ in turns))
        return _stocked

    return play


@pytest.fixture(scope="package")
def built_in(open_counter):
    return open_counter()
