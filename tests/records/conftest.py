import pytest

from records.settings import RecordsSettings
from records.store import Records
from tests.records.samples import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def records(tmp_path, clock):
    with Records(tmp_path / "state", RecordsSettings(sync_to_disk=False), clock=clock) as opened:
        yield opened
