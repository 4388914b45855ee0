"""A held period as one zip: its records, the gaps in what was seen, and masked clips."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, tzinfo

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from activities.coverage import room_gaps
from activities.models import Correction, Event, Hold
from activities.pictures.playback import LONGEST_CLIP, masked_clip
from activities.plans import due_items
from activities.search.table import event_rows
from activities.services.footage import pieces
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Camera
from monitoring.formatting import duration, moment
from monitoring.spreadsheet import csv_rows

AROUND_AN_EVENT = timedelta(seconds=30)
MOST_VIDEO = timedelta(hours=3)

Clip = tuple[Camera, datetime, datetime]


def export_hold(held: Hold, user: User, with_clips: bool) -> Iterator[bytes]:
    # What is nobody's may be hers. What is a room-mate's is not.
    events = Event.objects.during(held.start, held.end).filter(
        Q(resident=held.resident) | Q(resident=None), room=held.room
    )
    clips = _clips(held, events) if with_clips else []
    zone = timezone.get_current_timezone()
    tables = {
        "events.csv": event_rows(events.order_by("start")),
        "corrections.csv": _corrections(held, events, zone),
        "care-plan.csv": _plan(held, user, zone),
        "gaps.csv": _gaps(held, zone),
    }
    texts = {name: "".join(csv_rows(rows)) for name, rows in tables.items()}
    summary = (
        f"Exported {held.resident}’s records from {moment(held.start)} to {moment(held.end)}, "
        f"with {len(clips)} masked clips"
    )
    log.record(user, log.Action.EXPORT, summary, unit_id=held.room.unit_id, reason=held.reason)
    return _zipped(texts, clips, zone)


def _clips(held: Hold, events: QuerySet[Event]) -> list[Clip]:
    shown = events.exclude(kind=Event.Kind.HANDLING).values_list("start", "end")
    around = ((start - AROUND_AN_EVENT, end + AROUND_AN_EVENT) for start, end in shown)
    clips = []
    for wanted in spans.clip(around, held.start, held.end):
        for camera in held.room.cameras.all():
            stored = [(piece.start, piece.end) for piece in pieces.between(camera, *wanted)]
            for start, end in spans.merge(stored, within=pieces.SEAM):
                while start < end:
                    clips.append((camera, start, min(end, start + LONGEST_CLIP)))
                    start += LONGEST_CLIP
    length = sum((end - start for _, start, end in clips), timedelta(0))
    if length > MOST_VIDEO:
        raise ValidationError(
            f"Its clips come to {duration(length)}, and one export takes {duration(MOST_VIDEO)} "
            "at most. Hold a shorter period for the clips."
        )
    return clips


def _corrections(held: Hold, events: QuerySet[Event], zone: tzinfo) -> Iterator[Iterable[object]]:
    yield "When", "Who", "Action", "Event", "Event began", "Before", "After", "Reason"
    made = Correction.objects.filter(event__in=events).order_by("at")
    for one in made.select_related("author", "event__activity_type"):
        event = one.event.title, _local(one.event.start, zone)
        said = _facts(held, one.before), _facts(held, one.after), one.reason
        yield _local(one.at, zone), str(one.author), one.get_action_display(), *event, *said


def _facts(held: Hold, facts: dict[str, object]) -> str:
    """In words, and without a room-mate's name."""
    if facts.get("resident_id", held.resident_id) != held.resident_id:
        facts = facts | {"resident": "another resident"}
    return "; ".join(
        f"{name.replace('_', ' ')}: {value}"
        for name, value in facts.items()
        if not name.endswith("_id")
    )


def _plan(held: Hold, user: User, zone: tzinfo) -> Iterator[Iterable[object]]:
    yield "Due from", "Due until", "What", "State", "Why"
    if held.start < timezone.now():
        for item in due_items([held.resident_id], held.start, min(held.end, timezone.now()), user):
            window = _local(item.start, zone), _local(item.end, zone)
            yield *window, item.label, item.state.label, item.why


def _gaps(held: Hold, zone: tzinfo) -> Iterator[Iterable[object]]:
    yield "From", "Until", "Why the cameras could not see"
    for gap in room_gaps([held.room_id], held.start, held.end)[held.room_id]:
        yield _local(gap.start, zone), _local(gap.end, zone), str(gap.reason.label)


def _local(when: datetime, zone: tzinfo) -> str:
    return when.astimezone(zone).isoformat(" ", "seconds")


class _Outlet(io.RawIOBase):
    """Collects what a zip file writes. It cannot seek, so the zip never goes back."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _zipped(texts: dict[str, str], clips: list[Clip], zone: tzinfo) -> Iterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text, zipfile.ZIP_DEFLATED)
        for camera, start, end in clips:
            yield outlet.drain()
            name = f"clips/{start.astimezone(zone):%Y-%m-%d_%H%M%S%z}_camera-{camera.pk}.mp4"
            archive.writestr(name, masked_clip(camera, start, end))
    yield outlet.drain()
