"""The library's format: an application id, a version, and one numbered folder of SQL for each version."""

import sqlite3
from importlib.resources import files

# For STRICT tables. An older one cannot parse them, and reports a sound library as corrupt.
OLDEST_SQLITE = (3, 37)
APPLICATION_ID = int.from_bytes(b"Twin")
_MIGRATIONS = files("twinsight.core.library") / "migrations"
VERSION = max(int(folder.name) for folder in _MIGRATIONS.iterdir())


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Bring a library from `version` to the current one, in one transaction."""
    scripts = [
        script.read_text(encoding="utf-8")
        for number in range(version + 1, VERSION + 1)
        for script in sorted((_MIGRATIONS / str(number)).iterdir(), key=lambda script: script.name)
    ]
    stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
    connection.executescript("\n".join(["BEGIN IMMEDIATE;", *scripts, stamp, "COMMIT;"]))
