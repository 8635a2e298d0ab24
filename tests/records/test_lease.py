import pytest

from records.database import RecordsError
from records.lease import lease


def test_a_state_folder_has_one_server_at_a_time(tmp_path):
    with lease(tmp_path), pytest.raises(RecordsError, match="Another `balcao serve`"):
        lease(tmp_path, wait_seconds=0).__enter__()
    with lease(tmp_path, wait_seconds=0):
        pass
