"""What is left to do, for the home and for each room. It is worked out, never ticked by hand."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from activities.models import Alert, AlertChannel, PlanLine, Recording
from activities.setup.footage import USABLE
from monitoring.accounts.models import Role, User
from monitoring.facility.drawings import newest_part
from monitoring.facility.models import ActivityType, Camera, Home, Room, Stay
from vision.scene import RestZone


@dataclass
class Step:
    title: str
    done: bool
    note: str
    action: str = ""  # Empty while an earlier step stands in the way.
    route: tuple[Any, ...] = ()  # Reversed only if it is shown: a home has hundreds of steps.
    query: str = ""
    posts: bool = False

    @property
    def address(self) -> str:
        return reverse(self.route[0], args=self.route[1:]) + self.query


@dataclass
class RoomChecklist:
    room: Room
    stays: list[Stay]
    cameras: list[Camera]
    steps: list[Step]

    @property
    def done(self) -> int:
        return sum(step.done for step in self.steps)

    @property
    def next(self) -> Step | None:
        return next((step for step in self.steps if not step.done), None)


def home_steps(home: Home, has_rooms: bool) -> list[Step]:
    return [
        Step(
            "Name, time zone and retention",
            home.reviewed,
            f"{home.name}, on {home.timezone} time. Footage is kept for {home.footage_days} days.",
            "Check settings",
            ("home-settings",),
        ),
        Step("Rooms", has_rooms, "Each has a checklist of its own.", "Add a room", ("room-add",)),
        _objects_step(),
        Step(
            "Staff",
            User.objects.filter(is_active=True, role__lt=Role.ADMIN).exists(),
            "A sign-in for each nurse and supervisor, with their units.",
            "Add a user",
            ("user-add",),
        ),
        Step(
            "Alert channels",
            AlertChannel.objects.filter(active=True).exists(),
            "Without one, alerts sound only on open screens.",
            "Set up channels",
            ("alert-channels",),
        ),
    ]


def room_checklists(rooms: Iterable[Room]) -> list[RoomChecklist]:
    """A fixed number of queries, however many rooms."""
    rooms, stays, cameras = list(rooms), defaultdict(list), defaultdict(list)
    ids = [room.pk for room in rooms]
    current = Q(end=None) | Q(end__gt=timezone.now())
    present = Stay.objects.filter(current, room__in=ids).select_related("resident")
    for stay in present.prefetch_related("consents"):
        stays[stay.room_id].append(stay)
    for camera in _cameras(ids):
        cameras[camera.room_id].append(camera)
    lines = PlanLine.objects.filter(current).values_list("resident", flat=True)
    planned = set(lines.distinct())
    tests = Alert.objects.filter(kind=Alert.Kind.TEST, room__in=ids, taken_at__isnull=False)
    tested, objects = set(tests.values_list("room", flat=True)), _objects_step()
    return [
        RoomChecklist(
            room,
            stays[room.pk],
            cameras[room.pk],
            [
                *_resident_steps(room, stays[room.pk]),
                *_camera_steps(room, [camera for camera in cameras[room.pk] if camera.active]),
                objects,
                _plan_step(stays[room.pk], planned),
                _test_step(room, room.pk in tested),
            ],
        )
        for room in rooms
    ]


def _cameras(ids: list[int]) -> Iterable[Any]:
    return Camera.objects.filter(room__in=ids).annotate(
        has_footage=Exists(Recording.objects.filter(camera=OuterRef("pk"), status__in=USABLE)),
        rest_zones=newest_part("rest_zones"),
        table=newest_part("table"),
    )


def _resident_steps(room: Room, stays: list[Stay]) -> list[Step]:
    names = ", ".join(str(stay.resident) for stay in stays)
    resident = Step("Resident", bool(stays), names or "Who lives here, and since when.")
    resident.action, resident.route = "Add a resident", ("resident-add",)
    resident.query = f"?room={room.pk}"
    consent = Step("Consent", False, "Entered together with the resident.")
    if lacking := [stay for stay in stays if not stay.consent]:
        consent.note = f"None from {lacking[0].resident}, so the room is not monitored."
        consent.action, consent.route = "Record consent", ("consent-give", lacking[0].pk)
    elif stays:
        route = ("resident", stays[0].resident_id)
        consent = Step("Consent", True, "Everyone here has consented.", "See consent", route)
    return [resident, consent]


def _camera_steps(room: Room, cameras: list[Any]) -> list[Step]:
    note = "A live stream, a recorder’s folder, or uploads."
    camera = Step("Camera", False, note, "Add a camera", ("camera-add", room.pk))
    bed = Step("Bed outline", False, "Until it is drawn, lying in bed can be taken for a fall.")
    table = Step("Table", False, "Where care objects are put down. Care is recognised from it.")
    if not cameras:
        return [camera, bed, table]
    # A camera that cannot see the bed, such as one over the table, need not outline it.
    bed.done = any(RestZone(**zone).is_bed for one in cameras for zone in one.rest_zones or ())
    table.done = any(one.table for one in cameras)
    first = next((one for one in cameras if not one.has_footage), cameras[0])
    camera.done = first.has_footage
    camera.note = "Footage has arrived." if camera.done else f"No footage from {first.name} yet."
    camera.action, camera.route = "Open the camera", ("camera", first.pk)
    if not camera.done and first.source == Camera.Source.UPLOAD:
        camera.action, camera.route = "Upload a video", ("upload", first.pk)
    for step, action in ((bed, "Draw the bed"), (table, "Draw the table")):
        step.action, step.route = action, ("camera-editor", cameras[0].pk)
    return [camera, bed, table]


def _objects_step() -> Step:
    taught = Count("templates", filter=Q(templates__pictures__isnull=False), distinct=True)
    kinds = ActivityType.objects.annotate(taught=taught).order_by("label")
    ready = [kind.label for kind in kinds if kind.taught >= kind.min_objects]
    waiting = [kind.label for kind in kinds if kind.taught < kind.min_objects]
    note = f"Can be recognised: {', '.join(ready)}." if ready else "Taught once for the whole home."
    if ready and waiting:
        note += f" Not yet: {', '.join(waiting)}."
    return Step("Objects", bool(ready), note, "Teach objects", ("objects",))


def _plan_step(stays: list[Stay], planned: set[int]) -> Step:
    step = Step("Care plan", False, "What is due, and when. Care is checked against it.")
    if stays:
        resident = min((stay.resident_id for stay in stays), key=planned.__contains__)
        step.done = resident in planned
        step.action, step.route = "Open the plan", ("care-plan", resident)
    return step


def _test_step(room: Room, answered: bool) -> Step:
    note = "Someone answered one." if answered else "Done once someone on duty has taken it."
    route = ("room-test-alert", room.pk)
    return Step("Test alert", answered, note, "Send a test alert", route, posts=True)
