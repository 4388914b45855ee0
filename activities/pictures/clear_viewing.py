"""Who may see footage unmasked: a supervisor or admin, with consent, for a logged reason."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from activities.models import Correction, Detection, Event, ObjectSpell, PostureSpell, Recording
from activities.models.recordings import PENDING
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.access import Request
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Camera, Stay
from monitoring.facility.privacy import without_consent
from monitoring.formatting import clock, moment
from monitoring.spans import Span

GRANT_LASTS = timedelta(minutes=10)
GRANT_COVERS = timedelta(minutes=15)  # Of footage, either side of the moment asked for.
PRIVATE_MARGIN = timedelta(minutes=1)  # Undressing starts before a bottle is picked up.
_GRANTS = "clear_viewing"
_INSTANT = timedelta(seconds=1)


def obstacle(user: User, camera: Camera, start: datetime, end: datetime) -> str:
    """Why this user cannot see this time unmasked, whatever the reason given. Empty if they can."""
    if not user.is_supervisor:
        return "Only a supervisor or an admin can see footage unmasked."
    room = camera.room_id
    if without_consent([room], start, end, to_clear_viewing=True)[room] or _withdrawn(
        camera, start, end
    ):
        return "A resident of this room has not consented to unmasked viewing."
    if _is_private_care(camera, start, end):
        return "Personal care such as hygiene, and the time around it, is always masked."
    waiting = Recording.objects.filter(
        camera__room=room, status__in=PENDING, end__gt=start, start__lt=end
    )
    if waiting.filter(Q(analysed_until=None) | Q(analysed_until__lt=end)).exists():
        return "This footage stays masked until it is analysed, as it may show personal care."
    stays = Stay.objects.during(start, end).filter(room=room)
    for vacant in spans.subtract([(start, end)], [(stay.start, stay.end or end) for stay in stays]):
        if PostureSpell.objects.during(*vacant).filter(camera=camera).exists():
            return "Someone is in view, but no resident of the time is on record to consent."
    return ""


def grant(request: Request, camera: Camera, when: datetime, reason: str) -> None:
    start, end = when - GRANT_COVERS, when + GRANT_COVERS
    summary = f"{camera}, {moment(start)} to {clock(end)}"
    log.record(
        request.user, log.Action.CLEAR_VIEW, summary, unit_id=camera.room.unit_id, reason=reason
    )
    terms = [time.timestamp() for time in (start, end, timezone.now() + GRANT_LASTS)]
    request.session[_GRANTS] = request.session.get(_GRANTS, {}) | {str(camera.pk): terms}


def may_view_clear(
    request: Request, camera: Camera, when: datetime, end: datetime | None = None
) -> bool:
    """Whether the user has given a reason for this time, and nothing stands in the way."""
    end = end or when + _INSTANT
    first, last, expires = request.session.get(_GRANTS, {}).get(str(camera.pk), (0, 0, 0))
    covered = first <= when.timestamp() and end.timestamp() <= last
    granted = covered and timezone.now().timestamp() < expires
    return granted and not obstacle(request.user, camera, when, end)


def _withdrawn(camera: Camera, start: datetime, end: datetime) -> bool:
    """Someone who has since withdrawn consent is not shown in older footage either."""
    stays = Stay.objects.during(start, end).filter(room=camera.room_id).prefetch_related("consents")
    latest = [(stay, list(stay.consents.all())[-1:]) for stay in stays]
    now = timezone.now()
    return any(
        not consent.clear_viewing or (consent.end and consent.end < min(now, stay.end or now))
        for stay, consents in latest
        for consent in consents
    )


def _is_private_care(camera: Camera, start: datetime, end: datetime) -> bool:
    """Any sign counts, so that rejecting or correcting an activity does not uncover it."""
    return any(
        _has_signs_of(kind, camera.room_id, start, end)
        for kind in ActivityType.objects.filter(always_masked=True)
    )


def _has_signs_of(kind: ActivityType, room: int, start: datetime, end: datetime) -> bool:
    # The care goes on, out of the table's sight, after its last object is picked up.
    reach = max(timedelta(seconds=kind.timeout_seconds), PRIVATE_MARGIN)
    start, soon = start - reach, end + PRIVATE_MARGIN
    overlaps = (Q(end__gte=start) | Q(open=True)) & Q(start__lt=soon)
    handled = Q(start__range=(start, soon)) | Q(end__range=(start, soon), open=False)
    kit = ObjectSpell.objects.filter(camera__room=room, name__in=kind.templates.values("name"))
    return (
        Event.objects.filter(overlaps, room=room, activity_type=kind).exists()
        or Detection.objects.filter(overlaps, camera__room=room, name=kind.name).exists()
        or kit.filter(handled, end__gte=start).exists()
        # The time that a person notes may be when it was over.
        or any(first < end + reach and last >= start for first, last in _noted(kind, room, start))
    )


def _noted(kind: ActivityType, room: int, since: datetime) -> Iterator[Span]:
    """Every time that a person has given for this care, even if it was changed later."""
    noted = Correction.objects.filter(
        event__room=room, at__gte=since, after__activity_type_id=kind.pk
    )
    events = Event.objects.filter(pk__in=noted.values("event"))
    yield from events.timings()
    retimings = Correction.objects.filter(event__in=events, action=Correction.Action.RETIME)
    for before, *times in retimings.values_list("before", "event__start", "event__end"):
        first, last = (
            datetime.fromisoformat(before[name]) if name in before else time
            for name, time in zip(("start", "end"), times, strict=True)
        )
        yield min(first, last), max(first, last)
