"""A small invented home. Its footage is rendered here, and every result comes from the workers."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from activities.models import PlanLine, Recording
from activities.services.footage.intake import take_file
from monitoring import spans
from monitoring.accounts.models import Role, User
from monitoring.facility.models import (
    ActivityType,
    Camera,
    Consent,
    Home,
    Resident,
    Room,
    Stay,
    Unit,
)
from monitoring.facility.scene_files import import_scene
from vision.synthetic import Script, stories, write_scene

USERNAME = "demo"
MINUTE = timedelta(minutes=1)
FILMED_AGO = 8 * MINUTE


def _afternoon_in_the_chair() -> Script:
    script = Script(seconds=180)
    script.person().wait(1).sit_on_chair()
    return script


@dataclass(frozen=True)
class DemoRoom:
    name: str
    first_name: str
    last_name: str
    story: Callable[[], Script]
    # Each activity that is due, with its window in minutes from the start of the footage.
    plan: tuple[tuple[str, int, int], ...]


ROOMS = (
    DemoRoom(
        "12",
        "María",
        "Álvarez",
        stories.demo,
        (
            ("hygiene", -15, 45),
            ("blood_pressure", -15, 45),
            ("glucose", -15, 45),
            ("feeding", -15, 45),
        ),
    ),
    DemoRoom(
        "14", "Arthur", "Okafor", _afternoon_in_the_chair, (("glucose", 0, 3), ("feeding", 30, 90))
    ),
    DemoRoom(
        "15",
        "Edith",
        "Lindqvist",
        stories.blood_pressure,
        (("blood_pressure", -30, 30), ("feeding", -120, -60)),
    ),
)


@transaction.atomic
def build_demo_home() -> User:
    """Returns its one user, who has no password."""
    if user := User.objects.filter(username=USERNAME).first():
        return user
    user = User.objects.create_user(USERNAME, first_name="Demo", last_name="User", role=Role.ADMIN)
    Home.objects.update(name="Cedar House", is_demo=True, reviewed=True)
    unit, since = Unit.objects.create(name="Garden wing"), timezone.now() - timedelta(days=30)
    with tempfile.TemporaryDirectory() as folder:
        write_scene(Path(folder))
        files = {
            str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*.*")
        }
    for demo in ROOMS:
        room = Room.objects.create(unit=unit, name=demo.name)
        resident = Resident.objects.create(first_name=demo.first_name, last_name=demo.last_name)
        stay = Stay.objects.create(resident=resident, room=room, start=since)
        Consent.objects.create(stay=stay, given_by=str(resident), start=since, clear_viewing=True)
        import_scene(Camera.objects.create(room=room), files, user)
    return user


def send_demo_footage() -> None:
    """Once a day, so that a demo opened again tomorrow is not empty."""
    start = timezone.now().replace(second=0, microsecond=0) - FILMED_AGO
    with timezone.override(Home.get().zone), tempfile.TemporaryDirectory() as folder:
        midnight = spans.local_time(timezone.localdate(start))
        for demo in ROOMS:
            camera = Camera.objects.filter(room__name=demo.name).first()
            if not camera or camera.recordings.filter(start__gte=midnight).exists():
                continue
            video = demo.story().render(Path(folder, f"synthetic-room-{demo.name}.mp4"))
            take_file(camera, video, video.name, Recording.Source.UPLOAD, start=start)
            _plan_for_today(demo, start)


def _plan_for_today(demo: DemoRoom, filmed: datetime) -> None:
    resident = Resident.objects.filter(stays__room__name=demo.name).first()
    for name, *minutes in demo.plan:
        opens, closes = (timezone.localtime(filmed + count * MINUTE) for count in minutes)
        if resident and (kind := ActivityType.objects.filter(name=name).first()):
            window = {"opens": opens.time(), "closes": closes.time(), "start": opens, "end": closes}
            PlanLine.objects.create(resident=resident, activity_type=kind, **window)
