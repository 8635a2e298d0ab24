import pytest

from catalog.reading.faults import CatalogError
from catalog.reading.load import read_export
from catalog.reading.settings import CatalogSettings


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as an export, with settings as keywords."""

    def read(content, **settings):
        path = tmp_path / "export.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_export(path, CatalogSettings(**settings))

    return read


@pytest.fixture
def refusal(read):
    """Return the error that an export gets. Every one names the file."""

    def refusal(content, **settings):
        with pytest.raises(CatalogError, match=r"export\.csv") as caught:
            read(content, **settings)
        return caught.value

    return refusal
