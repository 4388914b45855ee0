"""Fills an empty database with a home's year: one invented day, copied back day by day.

The rows are for timing pages. None of them is a result of analysis, except the film of one room.
"""

import random
import tempfile
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.utils import timezone

from activities import models as rows
from activities.pictures import reels
from activities.retention.forecast import measure_usage
from activities.services.footage.intake import take_file
from activities.services.footage.worker import drain
from monitoring.accounts.models import Role, User
from monitoring.facility.models import (
    ActivityType,
    Camera,
    Consent,
    ObjectPicture,
    Resident,
    Room,
    Stay,
    Unit,
)
from monitoring.facility.scene_files import import_scene
from vision.pictures.film import Film
from vision.synthetic import KITS, stories, write_scene

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
ROOMS_A_UNIT = 25
CARE = {
    "hygiene": (6, 11, 16, 21),
    "feeding": (8, 12, 18),
    "blood_pressure": (9, 19),
    "glucose": (7, 17),
}
FOOTAGE_DAYS, FILE_BYTES = 14, 19_000_000
COPIED: tuple[Any, ...] = (
    *(rows.Event, rows.FallReview, rows.Alert, rows.Detection, rows.FrameIndex, rows.Recording),
    *(rows.PostureSpell, rows.Presence, rows.ObjectSpell, rows.Interaction, rows.Coverage),
)


def fill(room_count: int, days: int) -> None:
    now = timezone.now()
    user = User.objects.create_user("supervisor", role=Role.SUPERVISOR)
    with transaction.atomic():
        cameras = _furnish(room_count, now - (days + 1) * DAY)
        user.units.set(Unit.objects.all())
    film = _analysed_film(cameras[0], now - 800 * DAY)
    with transaction.atomic():
        for camera in cameras:
            _invent_day(camera, now - DAY, user)
        _store_film(cameras[0], film, now)
    _copy_back(days)
    rows.Recording.objects.filter(imported_at__lt=now - FOOTAGE_DAYS * DAY).update(file="")
    measure_usage(now)
    connection.cursor().execute("ANALYZE")


def _furnish(room_count: int, since: datetime) -> list[Camera]:
    with tempfile.TemporaryDirectory() as folder:
        files = {
            str(p.relative_to(folder)): p.read_bytes()
            for p in write_scene(Path(folder)).parent.rglob("*.*")
        }
    cameras, drawing = [], None
    for number in range(room_count):
        unit, _ = Unit.objects.get_or_create(name=f"Unit {number // ROOMS_A_UNIT + 1}")
        room = Room.objects.create(unit=unit, name=str(number + 1))
        name = "".join(random.Random(number).choices("aeilmnorst", k=7)).title()
        resident = Resident.objects.create(first_name="Ann", last_name=name)
        stay = Stay.objects.create(resident=resident, room=room, start=since)
        Consent.objects.create(stay=stay, given_by="Herself", start=since)
        camera = Camera.objects.create(
            room=room, source="stream", created_at=since, last_contact=timezone.now() + DAY
        )
        drawing = drawing or import_scene(camera, files, None).drawing
        camera.setups.create(drawing=drawing, start=since)
        cameras.append(camera)
        plan = {"resident": resident, "start": since, "created_at": since}
        rows.PlanLine.objects.create(every_minutes=120, **plan)
        for kind in ActivityType.objects.all():
            for hour in CARE[kind.name]:
                window = {"opens": time(hour), "closes": time(hour + 1)}
                rows.PlanLine.objects.create(activity_type=kind, **window, **plan)
    ObjectPicture.objects.update(added_at=since)
    return cameras


def _invent_day(camera: Camera, start: datetime, user: User) -> None:
    chance = random.Random(camera.pk)
    hers = {"room": camera.room, "resident": camera.room.stays.get().resident}

    def spell(minute: float, minutes: float) -> dict[str, Any]:
        first = start + minute * MINUTE
        return {"camera": camera, "start": first, "end": first + minutes * MINUTE}

    def spread(
        model: Any, count: int, minutes: float, field: str, values: Any, **more: Any
    ) -> None:
        model.objects.bulk_create(
            model(**spell(n * 1440 / count, minutes), **{field: values[n % len(values)]}, **more)
            for n in range(count)
        )

    spread(rows.PostureSpell, 96, 15, "posture", rows.PostureSpell.Posture.values, person=1)
    spread(rows.Presence, 12, 120, "kind", ("in_bed", "out_of_bed"))
    spread(rows.Presence, 24, 4, "kind", ("visit",))
    spread(rows.Interaction, 24, 0.2, "kind", rows.Interaction.Kind.values)
    spread(rows.Coverage, 2, 720, "state", ("seen",))
    file = {"source": "live", "name": "live", "file": "none.ts", "seconds": 60, "size": FILE_BYTES}
    spread(rows.Recording, 1440, 1, "status", ("done",), **file)
    camera.recordings.update(imported_at=models.F("end"))
    local = timezone.localtime(start)
    for kind in ActivityType.objects.all():
        for hour in CARE[kind.name]:
            if chance.random() < 0.03:
                continue
            minute = ((hour - local.hour) * 60 + 20 - local.minute) % 1440
            when, thing = spell(minute, 6), KITS[kind.name][0]
            times = {"start": when["start"], "end": when["end"]}
            event = rows.Event.objects.create(kind="care", activity_type=kind, **hers, **times)
            seen = event.detections.create(kind="care", name=kind.name, **when)
            for step, action in enumerate(("put_down", "taken", "put_back", "taken")):
                seen.indexes.create(
                    time=when["start"] + 2 * step * MINUTE, action=action, name=thing
                )
            for after in (0, 4):
                box = [0.2, 0.5, 0.25, 0.55]
                rows.ObjectSpell.objects.create(
                    name=thing, box=box, score=1, **spell(minute + after, 2)
                )
    if camera.pk % 10 == 1:
        times = {"start": start + 100 * MINUTE, "end": start + 105 * MINUTE}
        fall = rows.Event.objects.create(kind="fall", state="confirmed", **hers, **times)
        rows.FallReview.objects.create(event=fall, outcome="fall", author=user)
        answered = {"state": "closed", "raised_at": fall.start, "cleared_at": fall.end}
        fall.alerts.create(kind="fall", cause="fall", room=camera.room, **answered)


def _analysed_film(camera: Camera, start: datetime) -> Film:
    """A minute's film with someone in it, timed from zero. Its rows are then removed."""
    start = start.replace(second=0, microsecond=0)
    with tempfile.TemporaryDirectory() as folder:
        video = stories.blood_pressure().render(Path(folder, "care.mp4"))
        take_file(camera, video, video.name, "archive", start=start)
    drain()
    film = reels.between(camera, start.timestamp(), start.timestamp() + 59)
    for model in COPIED[::-1]:
        model.objects.all().delete()
    return _shifted(film, -start.timestamp())


def _shifted(film: Film, by: float) -> Film:
    shots = [shot._replace(start=shot.start + by, end=shot.end + by) for shot in film.shots]
    return Film(shots, [[when + by, *signals] for when, *signals in film.slits])


def _store_film(camera: Camera, busy: Film, now: datetime) -> None:
    """Two days of it, busy in one minute of ten."""
    quiet = Film([busy.shots[0]._replace(start=0, end=60)])
    last = reels.minute_of(now.timestamp())
    rows.Reel.objects.bulk_create(
        rows.Reel(camera=camera, minute=n, film=_shifted(quiet if n % 10 else busy, n * 60).pack())
        for n in range(last - 2880, last)
    )


def _copy_back(days: int) -> None:
    cursor, on_postgres = connection.cursor(), connection.vendor == "postgresql"
    stride = {model: model.objects.order_by("pk").last().pk for model in COPIED}
    if on_postgres:
        cursor.execute("SET session_replication_role = replica")  # Skips the checks of keys.

    def earlier(field: models.Field, back: int) -> str:
        column = f'"{field.column}"'
        if isinstance(field, models.DateTimeField):
            on_sqlite = f"datetime({column}, '-{back} days')"
            return f"{column} - interval '{back} days'" if on_postgres else on_sqlite
        keyed = field.model if field.primary_key else field.related_model
        return f"{column} + {back * stride[keyed]}" if keyed in stride else column

    with transaction.atomic():
        for model in COPIED:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            names = ", ".join(f'"{field.column}"' for field in fields)
            for back in range(days - 1, 0, -1):
                values = ", ".join(earlier(field, back) for field in fields)
                source = f"SELECT {values} FROM {table} WHERE id <= {stride[model]}"
                if model is rows.Recording and back >= FOOTAGE_DAYS:
                    source += " AND id % 60 = 0"  # All of them would take 20 GB for 100 rooms.
                cursor.execute(f"INSERT INTO {table} ({names}) {source}")
    for statement in connection.ops.sequence_reset_sql(no_style(), COPIED):
        cursor.execute(statement)
