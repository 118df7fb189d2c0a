"""The SQLite file that TRACKER_DB names or, without it, a few sample issues in memory."""

import functools
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SCHEMA = """
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS issues (
    id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, body TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT 'todo', labels TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, issue INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    reply_to INTEGER, depth INTEGER NOT NULL, text TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY, issue INTEGER NOT NULL, action TEXT NOT NULL,
    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
"""
SAMPLES = """
INSERT INTO issues (title, status, labels) VALUES
    ('Search ignores accents', 'todo', '["bug"]'),
    ('Export to CSV', 'doing', '["feature"]'),
    ('Crash on an empty file', 'done', '["bug", "urgent"]');
INSERT INTO comments (issue, reply_to, depth, text) VALUES (1, NULL, 0, 'In which language?'), (1, 1, 1, 'French.');
"""

_lock = threading.Lock()  # Sync handlers run in threads, and share one connection.


@functools.cache
def _connect(path: str | None) -> sqlite3.Connection:
    db = sqlite3.connect(path or ":memory:", check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.executescript(SCHEMA if path else SCHEMA + SAMPLES)
    return db


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    with _lock, _connect(os.environ.get("TRACKER_DB")) as db:
        yield db
