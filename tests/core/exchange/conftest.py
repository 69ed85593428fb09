import os
from pathlib import Path

import pytest

from tests.rows import PHOTO
from twinsight.core.library import contents
from twinsight.core.media import identity


def index(library, path, facts=PHOTO):
    """Enter a real file as a scan would, without decoding it."""
    status = path.stat()
    content_id = contents.add(library, path, status.st_size, identity.fingerprint(path), None, facts)
    contents.add_file(library, content_id, path, status.st_size, status.st_mtime_ns)
    return content_id


@pytest.fixture
def add(library, tmp_path):
    """Call it with a name to make a file in `media/` and get its content id."""

    def make(name, facts=PHOTO, data=None):
        path = Path(tmp_path, "media", name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data or os.fsencode(name))
        return index(library, path, facts)

    return make
