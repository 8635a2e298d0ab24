"""Keeps every test away from the user's shop, home folder and real services."""

import os
from uuid import uuid4

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

_LIVE_SETTINGS = ("BALCAO_", "BLING_", "OPENAI_", "WHATSAPP_")


@pytest.fixture(autouse=True, scope="session")
def _no_live_services(tmp_path_factory):
    """Session-wide, so that fixtures of a wider scope than one test are covered too."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            # BALCAO_TEST_* are the switches of the tests themselves.
            if name.startswith(_LIVE_SETTINGS) and not name.startswith("BALCAO_TEST_"):
                patch.delenv(name)
        patch.setenv("BALCAO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr("channels.counter.passwords._COST", 2)  # a real hash takes 0.3 s
        yield


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    # A numbered folder would list all the earlier ones, for each of thousands of tests.
    home = tmp_path_factory.mktemp(f"home-{uuid4().hex}", numbered=False)
    monkeypatch.setenv("BALCAO_HOME", str(home))
