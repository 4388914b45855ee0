"""Upkeep of the embedded broker, which is a SQLite file. Redis needs none."""

import sqlite3
from contextlib import closing

from django.conf import settings

from monitoring.celery import QUEUES, app

IS_EMBEDDED = settings.CELERY_BROKER_URL.startswith("sqla+")


def start_afresh() -> None:
    """Make its tables before the workers race to. Old messages can go: the rows are the truth."""
    if not IS_EMBEDDED:
        return
    for path in settings.DATA_DIR.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    _execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as connection:
        for queue in QUEUES:
            connection.default_channel.queue_declare(queue)  # type: ignore[attr-defined]


def purge_delivered() -> None:
    if IS_EMBEDDED:
        _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database, database:
        database.execute(statement)
