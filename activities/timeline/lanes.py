"""A room's or a resident's time as lanes under its cameras' strips."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from activities.coverage import Gap, room_gaps
from activities.models import Coverage, Event, ObjectSpell, PostureSpell, Presence, Reel
from activities.timeline.axis import Axis, Bar, Lane
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Camera, Resident, Room, Stay
from monitoring.formatting import clock, duration
from monitoring.spans import Span

STRIP_PX = 1440
POSTURES = {"walk": "Upright", "sit": "Sitting", "bend": "Bending", "lie": "Lying"}
_PRESENCES = {"in_bed": "In bed", "visit": "Visits"}


@dataclass(frozen=True)
class Strip:
    name: str
    camera: Camera
    of_table: bool
    x: float
    width: float
    address: str


@dataclass
class Timeline:
    axis: Axis
    strips: list[Strip] = field(default_factory=list)
    lanes: list[Lane] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    seen: list[Span] = field(default_factory=list)
    has_people: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.strips or self.events or self.has_people)


def room_timeline(room: Room, start: datetime, end: datetime) -> Timeline:
    return _timeline(Axis(start, end), [(room.pk, (start, end))], room.events.all())


def resident_timeline(resident: Resident, user: User, start: datetime, end: datetime) -> Timeline:
    """Each room only while she stayed in it, and only the events that are hers."""
    stays = Stay.objects.visible_to(user).during(start, end).filter(resident=resident)
    parts = [
        (stay.room_id, span)
        for stay in stays
        for span in spans.clip([(stay.start, stay.end or end)], start, end)
    ]
    return _timeline(
        Axis(start, end), parts, Event.objects.visible_to(user).filter(resident=resident)
    )


def strip_of(camera: Camera, axis: Axis, span: Span, name: str, of_table: bool) -> Strip:
    x, width = axis.place(*span)
    query: dict[str, str | int] = {
        "start": str(span[0].timestamp()),
        "end": str(span[1].timestamp()),
        "width": max(round(STRIP_PX * width / 100), 4),
        "view": "table" if of_table else "room",
    }
    address = f"{reverse('camera-strip', args=[camera.pk])}?{urlencode(query)}"
    return Strip(name, camera, of_table, x, width, address)


def spell_lanes(axis: Axis, names: dict[str, str], spells: dict[str, list[Span]]) -> list[Lane]:
    return [
        Lane(
            name,
            f"thin {kind}",
            axis.path(spells[kind]),
            summary=duration(spans.total(spells[kind])),
        )
        for kind, name in names.items()
    ]


def _timeline(axis: Axis, parts: list[tuple[int, Span]], events: QuerySet[Event]) -> Timeline:
    shown = events.filter(end__gte=axis.start, start__lt=axis.end).exclude(
        state=Event.State.REJECTED
    )
    shown = shown.select_related("activity_type", "review").order_by("start")
    timeline = Timeline(axis, events=list(shown))
    spells: dict[str, list[Span]] = defaultdict(list)
    now = timezone.now()
    for room_id, (start, end) in parts:
        cameras = _cameras(room_id, start, end)
        timeline.strips += _strips(cameras, axis, (start, end))
        gaps = room_gaps([room_id], start, end)[room_id]
        timeline.gaps += gaps
        lacking = [
            (gap.start, gap.end) for gap in gaps if gap.reason != Coverage.State.NOT_ANALYSED
        ]
        timeline.seen += spans.subtract([(start, min(end, now))], lacking)
        for model, kind in ((PostureSpell, "posture"), (Presence, "kind")):
            rows = model.objects.during(start, end).filter(camera__in=cameras)
            for name, first, last in rows.timings(kind):
                spells[name].append((max(first, start), min(last, end)))
    timeline.has_people = any(spells[kind] for kind in (*POSTURES, *_PRESENCES))
    care = [e for e in timeline.events if e.kind in (Event.Kind.CARE, Event.Kind.HANDLING)]
    timeline.lanes = [
        *_event_lanes("Care", axis, care),
        *_event_lanes("Falls", axis, [event for event in timeline.events if event not in care]),
        *spell_lanes(axis, _PRESENCES | POSTURES, spells),
        Lane("Could not see", "gaps", bars=tuple(_gap_bar(axis, gap) for gap in timeline.gaps)),
    ]
    return timeline


def _cameras(room_id: int, start: datetime, end: datetime) -> list[Camera]:
    minutes = (start.timestamp() // 60, (end.timestamp() - 0.001) // 60)
    film = Reel.objects.filter(camera=OuterRef("pk"), minute__range=minutes)
    things = ObjectSpell.objects.during(start, end).filter(camera=OuterRef("pk"))
    cameras = Camera.objects.filter(room=room_id).select_related("room")
    return list(cameras.annotate(has_film=Exists(film), has_objects=Exists(things)))


def _strips(cameras: list[Camera], axis: Axis, span: Span) -> Iterable[Strip]:
    filmed = [camera for camera in cameras if camera.has_film]  # type: ignore[attr-defined]
    for camera in filmed:
        yield strip_of(
            camera, axis, span, camera.name if len(filmed) > 1 else str(camera.room), False
        )
        # Over a whole day an object's few minutes would be a sliver.
        if camera.has_objects and axis.seconds <= 4 * 3600:  # type: ignore[attr-defined]
            yield strip_of(camera, axis, span, "Table", True)


def _event_lanes(name: str, axis: Axis, events: list[Event]) -> list[Lane]:
    """Events that go on at the same time get a row each."""
    rows: list[list[Event]] = [[]]
    for event in events:
        free = next((row for row in rows if not row or row[-1].end <= event.start), None)
        if free is None:
            rows.append(free := [])
        free.append(event)
    return [
        Lane("" if index else name, "events", bars=tuple(_event_bar(axis, event) for event in row))
        for index, row in enumerate(rows)
    ]


def _event_bar(axis: Axis, event: Event) -> Bar:
    x, width = axis.place(event.start, event.end, least=0.6)
    title = f"{event.title}, {clock(event.start)}, {duration(event.duration)}"
    return Bar(x, width, title, event.kind, event.title, event.get_absolute_url())


def _gap_bar(axis: Axis, gap: Gap) -> Bar:
    x, width = axis.place(gap.start, gap.end, least=0.15)
    title = f"{gap.reason.label}, {clock(gap.start)}–{clock(gap.end)}"
    return Bar(x, width, title, "gap", gap.reason.label)
