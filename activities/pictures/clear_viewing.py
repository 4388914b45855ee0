"""Who may see footage unmasked: a supervisor, with consent, for a reason that is logged."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from activities.models import Detection, Event, ObjectSpell, PostureSpell, Recording
from activities.models.recordings import PENDING
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.access import Request
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Camera, Stay
from monitoring.facility.privacy import without_consent
from monitoring.formatting import clock, moment

GRANT_LASTS = timedelta(minutes=10)
GRANT_COVERS = timedelta(minutes=15)  # Of footage, either side of the moment asked for.
PRIVATE_MARGIN = timedelta(minutes=1)  # Undressing starts before a bottle is picked up.
_GRANTS = "clear_viewing"
_INSTANT = timedelta(seconds=1)


def obstacle(user: User, camera: Camera, start: datetime, end: datetime) -> str:
    """Why this user cannot see this time unmasked, whatever the reason given. Empty if they can."""
    if not user.is_supervisor:
        return "Only a supervisor can see footage unmasked."
    room = camera.room_id
    if without_consent([room], start, end, to_clear_viewing=True)[room] or _withdrawn(
        camera, start, end
    ):
        return "A resident of this room has not consented to unmasked viewing."
    before, after = start - PRIVATE_MARGIN, end + PRIVATE_MARGIN
    if _is_private_care(camera, before, after):
        return "Personal care such as hygiene is always masked."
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
    """Any sign counts, so that rejecting or relabelling an activity does not uncover it."""
    kinds = ActivityType.objects.filter(always_masked=True)
    overlaps = (Q(end__gte=start) | Q(open=True)) & Q(start__lt=end)
    in_room = Q(camera__room=camera.room_id)
    handled = Q(start__range=(start, end)) | Q(end__range=(start, end), open=False)
    kit = kinds.values("templates__name")
    return (
        Event.objects.filter(overlaps, room=camera.room_id, activity_type__in=kinds).exists()
        or Detection.objects.filter(overlaps, in_room, name__in=kinds.values("name")).exists()
        or ObjectSpell.objects.filter(handled, in_room, end__gte=start, name__in=kit).exists()
    )
