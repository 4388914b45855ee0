"""Brings what is stored into line with a room's stays, consent and pauses, after they change."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from itertools import chain

from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from activities.models import Coverage, Job, Recording, Withheld
from activities.models.recordings import Status
from activities.services import events
from activities.services.footage import backlog, erasing, jobs, pieces, rows, sight
from monitoring import spans
from monitoring.accounts import log
from monitoring.facility.models import Home, Room
from monitoring.facility.privacy import forbidden, without_consent
from monitoring.formatting import moment
from monitoring.spans import Span

GRACE = timedelta(hours=4)  # In which a mistyped date can be put right with nothing lost.
_RETRY = timedelta(seconds=2)
_STUCK_RETRY = timedelta(minutes=1)
_ALWAYS = datetime(1970, 1, 1, tzinfo=UTC)


def apply(job: Job) -> datetime | None:
    """Returns when it must run again, to erase what it has only hidden."""
    if not (room := Room.objects.filter(pk=job.subject).first()):
        return None
    # Also with no change noted: nothing is ever erased on the strength of an old reading.
    _withhold(job, room)
    if room.changed_at:
        events.reassign(room)
        _ask_again_for_refused(room)
    erased = [_erase(room, withheld) for withheld in room.withheld.filter(due__lte=timezone.now())]
    Room.objects.filter(pk=room.pk, changed_at=room.changed_at).update(changed_at=None)
    due = room.withheld.aggregate(next=Min("due"))["next"]
    return max(due, timezone.now() + (_RETRY if all(erased) else _STUCK_RETRY)) if due else None


def _withhold(job: Job, room: Room) -> None:
    now = timezone.now()
    latest = Recording.objects.filter(camera__room=room).aggregate(end=Max("end"))["end"]
    refusals = forbidden([room.pk], _ALWAYS, max(now, latest or now))[room.pk]
    banned = spans.merge((start, end) for start, end, _ in refusals)
    paused = spans.merge((start, end) for start, end, why in refusals if why == "paused")
    earlier = list(room.withheld.all())
    before = [(each.start, each.end) for each in earlier]
    dated = [(span, now) for span in paused]
    for each in earlier:
        still = spans.clip(spans.subtract(banned, paused), each.start, each.end)
        dated += [(span, each.due) for span in still]
    dated += [(span, now + GRACE) for span in spans.subtract(banned, paused + before)]
    held = _held(room)
    dated = [(span, due) for span, due in dated if _touches(held, span)]
    with jobs.fenced(job):
        for start, end in spans.subtract(before, banned):
            _restore(room, start, end)
        room.withheld.all().delete()
        Withheld.objects.bulk_create(
            Withheld(room=room, start=start, end=end, due=due) for (start, end), due in dated
        )


def _held(room: Room) -> list[Span]:
    """The times of which footage is stored, or was seen and so may have left pictures."""
    stored = Recording.objects.filter(camera__room=room).exclude(file="")
    footage = (pieces.spans_of(one) for one in stored.only("start", "end", "kept").iterator())
    seen = Coverage.objects.filter(camera__room=room).exclude(state=Coverage.State.OFFLINE)
    return spans.merge(chain(*footage, seen.values_list("start", "end")))


def _touches(merged: list[Span], span: Span) -> bool:
    place = bisect_right(merged, span[0], key=lambda held: held[1])
    return place < len(merged) and merged[place][0] < span[1]


def _restore(room: Room, start: datetime, end: datetime) -> None:
    """What arrived or was moved while it was hidden has not been analysed."""
    for camera in room.cameras.all():
        seen = Coverage.objects.during(start, end).filter(camera=camera)
        held = [(piece.start, piece.end) for piece in pieces.between(camera, start, end)]
        for first, last in spans.subtract(held, seen.values_list("start", "end")):
            pieces.stored(camera, first, last).filter(status=Status.DONE).update(
                status=Status.WAITING
            )
            backlog.request(camera, first, last, pages=True)


def _ask_again_for_refused(room: Room) -> None:
    """A watched folder's file is taken again, if it is still there, once it is allowed."""
    refused = Recording.objects.filter(camera__room=room, refusal=Recording.Refusal.NO_CONSENT)
    refused = refused.exclude(stamp="")
    now = timezone.now()
    lacking = without_consent([room.pk], _ALWAYS, now + GRACE)[room.pk]
    for pk, start, end in refused.values_list("pk", "start", "end"):
        if not _touches(lacking, (start or now, end or now + GRACE)):
            refused.filter(pk=pk).update(stamp="")


def _erase(room: Room, withheld: Withheld) -> bool:
    """Returns False if a file could not be cut."""
    start, end = withheld.start, withheld.end
    paused = room.pauses.filter(start__lte=start, end__gt=start).exists()
    cameras, is_cut = list(room.cameras.all()), True
    for camera in cameras:
        is_cut &= erasing.erase(camera, start, end)
        with transaction.atomic():
            if paused:  # Records of care outlast a change of consent, but a pause leaves nothing.
                rows.forget(camera, start, end)
            sight.paint(camera, start, end, None)
            if paused:
                backlog.request(camera, start, start)
    if not is_cut:
        return False
    if any(pieces.stored(camera, start, end).filter(growing=True).exists() for camera in cameras):
        return True  # The recorder is about to close that file.
    with timezone.override(Home.get().zone):
        summary = f"Erased footage and pictures of {room} from {moment(start)} to {moment(end)}"
    reason = "A privacy pause" if paused else "No consent"
    log.record(None, log.Action.DELETE, summary, unit_id=room.unit_id, reason=reason)
    withheld.delete()
    return True
