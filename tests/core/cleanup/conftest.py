import pytest

from tests.disk import Disk


@pytest.fixture
def disk(library, tmp_path):
    return Disk(library, tmp_path)


@pytest.fixture
def pair(disk):
    """A confirmed keeper and its spare."""
    ids = disk.add("keeper.jpg", b"the keeper"), disk.add("old/spare.jpg", b"spare")
    disk.judge(*ids)
    return ids
