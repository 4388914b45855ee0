import os
import subprocess
import zipfile

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command

from activities.models import Checkpoint, Recording
from activities.services.footage.intake import take_file
from monitoring.accounts.models import LogEntry, User
from monitoring.backups import APPS
from monitoring.facility.models import Room, Unit
from tests.support.records import fill
from tests.support.site import WARDLIGHT, environment
from tests.support.ward import build_ward, local

pytestmark = pytest.mark.django_db(transaction=True)


def every_row():
    tables = [model for app in APPS for model in apps.get_app_config(app).get_models(True)]
    return {
        table: list(table._base_manager.order_by("pk").values())
        for table in tables
        if table is not LogEntry
    }


def test_a_home_comes_back_whole_and_can_be_added_to(tmp_path, empty_clip):
    ward = build_ward()
    fill(ward)
    video = take_file(
        ward.camera, empty_clip.path, "é.mp4", "archive", start=local("2026-03-03 09:00")
    )
    Checkpoint.objects.create(camera=ward.camera, time=video.end, state=bytes(range(256)))
    before = every_row()
    call_command("backup", tmp_path / "home.zip")
    assert (tmp_path / "home.zip").stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", tmp_path / "home.zip")
    with pytest.raises(CommandError, match="already holds a home"):
        call_command("restore", tmp_path / "home.zip")

    video.path.unlink()
    call_command("flush", interactive=False)
    call_command("restore", tmp_path / "home.zip")
    assert every_row() == before
    assert Recording.objects.get(name="é.mp4").path.read_bytes() == empty_clip.path.read_bytes()
    assert Room.objects.create(unit=ward.unit, name="13").pk > ward.room.pk


def test_a_backup_holds_no_footage_that_retention_would_never_find(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "media"
    (settings.MEDIA_ROOT / "footage").mkdir(parents=True)
    for name in ("listed", "came-during-the-backup"):
        (settings.MEDIA_ROOT / "footage" / name).write_bytes(b"a bedroom")
    camera = build_ward().camera
    for name in ("listed", "just-deleted"):
        camera.recordings.create(file=f"footage/{name}")
    call_command("backup", tmp_path / "home.zip")
    names = zipfile.ZipFile(tmp_path / "home.zip").namelist()
    assert [name for name in names if name.startswith("media")] == ["media/footage/listed"]


def test_a_file_that_is_no_whole_backup_is_refused_and_changes_nothing(tmp_path):
    build_ward()
    call_command("backup", tmp_path / "home.zip")
    call_command("flush", interactive=False)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "home.zip").read_bytes()[:2000])
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        newer.writestr("manifest.json", '{"migrations": {"accounts": "0099_later"}}')
    before = every_row()
    for name, cause in ("cut", "not a whole"), ("newer", "Upgrade first"), ("gone", "No such file"):
        with pytest.raises(CommandError, match=cause):
            call_command("restore", tmp_path / f"{name}.zip")
    assert every_row() == before


@pytest.mark.skipif("DATABASE_URL" not in os.environ, reason="It needs PostgreSQL.")
def test_a_backup_carries_a_home_from_sqlite_to_postgresql(tmp_path):
    on_sqlite = environment(tmp_path / "data", PYTHONPATH=str(settings.ASSET_DIR))
    furnish = (
        "from tests.support.ward import build_ward; from tests.support.records import fill; "
        "fill(build_ward())"
    )
    for command in ["migrate"], ["shell", "-c", furnish], ["backup", tmp_path / "home.zip"]:
        subprocess.run([WARDLIGHT, *command], env=on_sqlite, check=True)
    call_command("restore", tmp_path / "home.zip")
    assert Room.objects.visible_to(User.objects.get(username="staff")).get().events.count() == 2
    assert Unit.objects.create(name="New").pk == 3
