"""A nurse's word on a fall."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from activities.models import Alert, Correction, Event, FallReview
from activities.services import alerts, corrections
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Resident, Room, Stay
from monitoring.formatting import moment

Outcome = FallReview.Outcome
SAME_FALL = timedelta(minutes=1)


@transaction.atomic
def review_fall(
    event: Event, user: User, outcome: str, injury: str = "", action: str = ""
) -> FallReview:
    """Closes its alert. A later review replaces this one, whose words stay in the corrections."""
    Event.objects.select_for_update().get(pk=event.pk)
    verdict = f"Reviewed: {Outcome(outcome).label.lower()}."
    for alert in Alert.objects.open().filter(event=event):
        alerts.close(alert, user, verdict)
    said = {"outcome": outcome, "injury": injury, "action": action}
    earlier = FallReview.objects.filter(event=event).first()
    if earlier and all(getattr(earlier, name) == value for name, value in said.items()):
        return earlier
    review, _ = FallReview.objects.update_or_create(
        event=event, defaults={**said, "author": user, "at": timezone.now()}
    )
    is_false = outcome == Outcome.FALSE_ALARM
    if earlier:
        kept = Correction.Action.REJECT if is_false else Correction.Action.CONFIRM
        event.corrections.create(
            action=kept, before=_words(earlier), after=_words(review), author=user
        )
    (corrections.reject if is_false else corrections.confirm)(event, user, verdict)
    summary = f"Fall in {event.room}, {moment(event.start)}. {verdict}"
    log.record(user, log.Action.CHANGE, summary, unit_id=event.room.unit_id)
    return review


@transaction.atomic
def enter_missed_fall(
    room: Room, start: datetime, end: datetime, user: User, resident: Resident | None = None
) -> Event:
    """It pages nobody. Without a resident, it is the room's only occupant's."""
    Room.objects.select_for_update().get(pk=room.pk)
    stays = Stay.objects.during(start, end).filter(room=room)
    resident = resident or (stays[0].resident if len(stays) == 1 else None)
    known = Event.objects.during(start - SAME_FALL, end + SAME_FALL).filter(
        room=room, kind=Event.Kind.FALL, resident=resident
    )
    if same := known.exclude(state=Event.State.REJECTED).first():
        raise ValidationError(
            f"The fall of {moment(same.start)} is already listed. Review that one."
        )
    reason = "The cameras missed it."
    return corrections.add(
        room, None, start, end, user, reason, resident=resident, kind=Event.Kind.FALL
    )


def _words(review: FallReview) -> dict[str, str]:
    said = {"injury": review.injury, "action": review.action, "author": str(review.author)}
    return {"outcome": review.get_outcome_display(), **said}
