"""A whole home in one zip file, which opens on SQLite or PostgreSQL, in this release or a later.

It holds `manifest.json`, one `tables/<model>.jsonl` for each table, and `media/`.
"""

import base64
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import FileField
from django.utils.duration import duration_string

from monitoring.accounts.models import User

APPS = ("accounts", "facility", "activities")
BATCH_ROWS = 500


def write_backup(target: Path) -> None:
    if target.exists():
        raise CommandError(f"{target} already exists. Choose another name.")
    executor = MigrationExecutor(connection)
    newest = {app: name for app, name in sorted(executor.loader.applied_migrations) if app in APPS}
    if not newest:
        raise CommandError("There is no home here to back up. Is WARDLIGHT_DATA_DIR right?")
    tables = _tables(executor.loader.project_state(list(newest.items())).apps)
    # Only its owner can read the draft, and a backup that fails half way leaves nothing.
    with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr("manifest.json", json.dumps({"migrations": newest}))
                with _snapshot():
                    for table in tables:
                        _write_table(archive, table)
                    media = _files_named_in(tables)
                _write_media(archive, media)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).rename(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def restore_backup(source: Path) -> None:
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise CommandError("This installation already holds a home. Restore into an empty one.")
    try:
        with zipfile.ZipFile(source) as archive:
            tables = _migrate_to(json.loads(archive.read("manifest.json"))["migrations"])
            with transaction.atomic():
                names = [table._meta.db_table for table in tables]
                emptying = connection.ops.sql_flush(no_style(), names, allow_cascade=True)
                connection.ops.execute_sql_flush(emptying)
                for table in tables:
                    _read_table(archive, table)
                for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                    connection.cursor().execute(statement)
                media = [name for name in archive.namelist() if _is_media(name)]
                archive.extractall(Path(settings.MEDIA_ROOT).parent, media)
    except (zipfile.BadZipFile, KeyError) as error:
        raise CommandError(f"{source} is not a whole Wardlight backup: {error}") from error
    call_command("migrate", verbosity=0)


def _migrate_to(newest: dict[str, str]) -> list[Any]:
    """Give the database the shape that it had when the backup was made."""
    executor = MigrationExecutor(connection)
    targets = list(newest.items())
    if not all(target in executor.loader.graph.nodes for target in targets):
        raise CommandError("This backup is from a newer Wardlight. Upgrade first.")
    executor.migrate(targets)
    return _tables(executor.loader.project_state(targets).apps)


def _tables(apps: Apps) -> list[Any]:
    models = apps.get_models(include_auto_created=True)
    # Django's own groups and permissions are unused, and their ids differ between databases.
    unused = ("accounts.user_groups", "accounts.user_user_permissions")
    return [
        model
        for model in models
        if model._meta.app_label in APPS and model._meta.label_lower not in unused
    ]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read one moment of the database, without holding up those who write to it."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
        return
    connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take SQLite's write lock.
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")


def _write_table(archive: zipfile.ZipFile, table: Any) -> None:
    columns = [field.attname for field in table._meta.concrete_fields]
    with archive.open(f"tables/{table._meta.label_lower}.jsonl", "w", force_zip64=True) as file:
        file.write(json.dumps(columns).encode() + b"\n")
        for row in table._base_manager.order_by().values_list(*columns).iterator(BATCH_ROWS):
            file.write(json.dumps(row, default=_text).encode() + b"\n")


def _text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)


def _read_table(archive: zipfile.ZipFile, table: Any) -> None:
    with archive.open(f"tables/{table._meta.label_lower}.jsonl") as file:
        fields = [table._meta.get_field(column) for column in json.loads(file.readline())]
        rows = (zip(fields, json.loads(line), strict=True) for line in file)
        made = (table(**{f.attname: f.to_python(value) for f, value in row}) for row in rows)
        while batch := list(islice(made, BATCH_ROWS)):
            table._base_manager.bulk_create(batch)


def _files_named_in(tables: list[Any]) -> set[str]:
    """A file that came since would be restored with no row, and so never be deleted."""
    names: set[str] = set()
    for table in tables:
        for field in table._meta.concrete_fields:
            if isinstance(field, FileField):
                named = table._base_manager.exclude(**{field.name: ""})
                names.update(named.values_list(field.name, flat=True))
    return names


def _write_media(archive: zipfile.ZipFile, names: set[str]) -> None:
    root = Path(settings.MEDIA_ROOT)
    for name in sorted(names):
        with suppress(FileNotFoundError):  # Its time ran out just now.
            archive.write(root / name, f"{root.name}/{name}", zipfile.ZIP_STORED)


def _is_media(name: str) -> bool:
    return name.startswith(f"{Path(settings.MEDIA_ROOT).name}/")
