import pytest

from tests.channels.whatsapp.rig import Rig
from tests.channels.whatsapp.standin import PASSWORD, Meta


@pytest.fixture
async def meta():
    async with Meta() as standin:
        yield standin
    assert standin.violations == []


@pytest.fixture
async def idle_rig(tmp_path, meta, monkeypatch):
    """For a test that starts the service with settings of its own."""
    monkeypatch.setenv("BALCAO_STAFF_PASSWORD", PASSWORD)
    rig = Rig(tmp_path, meta)
    yield rig
    await rig.stop()


@pytest.fixture
async def rig(idle_rig):
    await idle_rig.start()
    return idle_rig
