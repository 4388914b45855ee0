"""Stays and consent. They decide what may be recorded, so every change goes through here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from monitoring import spans
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User
from monitoring.facility.models import Consent, Resident, Room, Stay
from monitoring.facility.privacy import mark_changed, without_consent
from monitoring.formatting import moment
from monitoring.forms import EARLIEST

FOREVER = datetime.max.replace(tzinfo=UTC)
JUST_NOW = timedelta(minutes=5)  # The time that it takes to fill in a form.
ERASES = "erases_footage"


def bed_name(text: str) -> str:
    """“bed a” and “A” are one bed."""
    name = " ".join(word for word in text.split() if word.casefold() != "bed")
    return name.upper() if len(name) <= 3 else name.capitalize()


def check_stay(stay: Stay, others: Iterable[Stay]) -> None:
    """Refuses a resident in two places, or two in one bed. With no bed named, it is the room."""
    if stay.end and stay.end <= stay.start:
        raise ValidationError("Moving out must come after moving in.")
    for other in others:
        if max(stay.start, other.start) >= min(stay.end or FOREVER, other.end or FOREVER):
            continue
        when = f"from {moment(other.start)}" + (f" to {moment(other.end)}" if other.end else "")
        if other.resident == stay.resident:
            raise ValidationError(f"{stay.resident} already has a stay {when}.")
        if other.room != stay.room:
            continue
        if not (stay.bed and other.bed):
            raise ValidationError(
                f"{other.resident} is in {stay.room} {when}. If they share it, each of the two "
                "stays needs a bed, such as A and B."
            )
        if stay.bed == other.bed:
            raise ValidationError(f"{other.resident} has bed {stay.bed} in {stay.room} {when}.")


def check_consent(stay: Stay, consent: Consent) -> None:
    if stay.end and consent.start >= stay.end:
        raise ValidationError("Consent must begin before the stay ends.")


def check_footage_stays(room: Room, unconsented: Iterable[spans.Span]) -> None:
    """Footage of a time without consent is deleted, which a slip in a date must not cause."""
    for start, end in spans.clip(unconsented, EARLIEST, timezone.now() - JUST_NOW):
        if room.cameras.filter(recordings__end__gt=start, recordings__start__lt=end).exists():
            raise ValidationError(
                f"This leaves {room} without consent from {moment(start)}, so its footage and "
                "pictures of that time would be deleted for good.",
                code=ERASES,
            )


@contextmanager
def _changing(room_ids: set[int], may_erase: bool) -> Iterator[None]:
    with transaction.atomic():
        rooms = list(Room.objects.select_for_update().filter(pk__in=room_ids).order_by("pk"))
        now = timezone.now()
        before = without_consent(room_ids, EARLIEST, now)
        yield
        if not may_erase:
            after = without_consent(room_ids, EARLIEST, now)
            for room in rooms:
                check_footage_stays(room, spans.subtract(after[room.pk], before[room.pk]))
        mark_changed(*room_ids)


def save_stay(
    stay: Stay, user: User, consent: Consent | None = None, *, may_erase: bool = False
) -> None:
    """Adds or corrects a stay. A new one ends the resident's present stay in the user's units."""
    theirs = Stay.objects.filter(resident=stay.resident)
    touched = theirs.filter(Q(end=None) | Q(pk=stay.pk)).values_list("room", flat=True)
    with _changing({stay.room_id, *touched}, may_erase):
        Resident.objects.select_for_update().get(pk=stay.resident_id)
        was = theirs.filter(pk=stay.pk).first()
        if not was and not stay.end:
            for left in theirs.visible_to(user).filter(end=None, start__lt=stay.start):
                left.end = stay.start
                left.save()
                _note(user, left, f"Ended the stay of {_described(left)}")
        stay.bed = bed_name(stay.bed)
        rivals = Stay.objects.filter(Q(resident=stay.resident) | Q(room=stay.room))
        check_stay(stay, rivals.exclude(pk=stay.pk).select_related("resident", "room"))
        stay.save()
        verb = f"Changed the stay of {_described(was)} to" if was else "Added the stay of"
        _note(user, stay, f"{verb} {_described(stay)}")
        if consent:
            _give(stay, consent, user)


def remove_stay(stay: Stay, user: User) -> None:
    with _changing({stay.room_id}, may_erase=False):
        _note(user, stay, f"Deleted the stay of {_described(stay)}", Action.DELETE)
        stay.delete()


def give_consent(stay: Stay, consent: Consent, user: User, *, may_erase: bool = False) -> None:
    """From its start on, it takes the place of any consent before it."""
    with _changing({stay.room_id}, may_erase):
        stay.consents.filter(start__gte=consent.start).delete()  # The log still has them.
        _end_consents(stay, consent.start)
        if not consent.clear_viewing:
            stay.consents.update(clear_viewing=False)
        _give(stay, consent, user)


def withdraw_consent(stay: Stay, when: datetime, user: User, *, may_erase: bool = False) -> None:
    """Earlier footage stays, but nobody may see it unmasked any more."""
    with _changing({stay.room_id}, may_erase):
        _end_consents(stay, when)
        stay.consents.update(clear_viewing=False)
        _note(user, stay, f"Recorded that {stay.resident} withdrew consent from {moment(when)}")


def withdraw_clear_viewing(stay: Stay, user: User) -> None:
    with _changing({stay.room_id}, may_erase=False):
        stay.consents.update(clear_viewing=False)
        _note(user, stay, f"Recorded that {stay.resident} withdrew consent to unmasked viewing")


def _end_consents(stay: Stay, when: datetime) -> None:
    for consent in stay.consents.filter(Q(end=None) | Q(end__gt=when)):
        consent.end = max(when, consent.start)
        consent.save()


def _give(stay: Stay, consent: Consent, user: User) -> None:
    check_consent(stay, consent)
    consent.stay, consent.recorded_by = stay, user
    consent.save()
    scope = "monitoring and unmasked viewing" if consent.clear_viewing else "monitoring"
    given = f"given by {consent.given_by}, from {moment(consent.start)}"
    _note(user, stay, f"Recorded consent to {scope} of {stay.resident}, {given}")


def _described(stay: Stay) -> str:
    bed = f", bed {stay.bed}" if stay.bed else ""
    until = f" to {moment(stay.end)}" if stay.end else ""
    return f"{stay.resident} in {stay.room}{bed}, from {moment(stay.start)}{until}"


def _note(user: User, stay: Stay, summary: str, action: Action = Action.CHANGE) -> None:
    record(user, action, summary, unit_id=stay.room.unit_id)
