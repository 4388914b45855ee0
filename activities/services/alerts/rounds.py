"""The alert worker's two rounds. All that they need is in rows, so any run may be lost."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Thread

from django.utils import timezone

from activities.models import Alert, AlertChannel, AlertRound
from activities.services.alerts import answers, causes, messages, night, raising, transport
from monitoring.facility.models import Home

Kind = Alert.Kind
SILENCE = timedelta(seconds=30)
NOTE_EVERY = timedelta(seconds=5)
STAND_IN_AFTER = timedelta(seconds=10)

Finder = Callable[[datetime], list[Alert]]
SLOW_CAUSES: dict[tuple[str, ...], Finder] = {
    (Kind.OFFLINE, Kind.BLIND, Kind.STALLED): causes.camera_faults,
    (Kind.NO_CONSENT,): causes.lack_of_consent,
    (Kind.OVERDUE_CARE,): causes.overdue_care,
    (Kind.DISK,): causes.filling_disk,
}

logger = logging.getLogger(__name__)


def tend() -> list[Thread]:
    """Raise, escalate and send. Returns the sends that it started, without waiting for them."""
    now = timezone.now()
    with timezone.override(Home.get().zone):
        raise_urgent(now)
        messages.plan(now)
        senders = messages.dispatch()
    if not is_tended(now, NOTE_EVERY):
        AlertRound.objects.update_or_create(pk=1, defaults={"at": now})
    return senders


def check_causes() -> None:
    now = timezone.now()
    with timezone.override(Home.get().zone):
        for kinds, find in SLOW_CAUSES.items():
            with _alone(find.__name__):
                raising.follow(kinds, find(now), now)
    if AlertChannel.objects.filter(active=True).exists():
        transport.warm_up()


def raise_urgent(now: datetime) -> None:
    raising.raise_for_events(now)
    answers.sound_unattended_again(now)
    with _alone("night alerts"):
        raising.follow((Kind.LEFT_BED, Kind.OUT_OF_SIGHT), night.concerns(now), now)


def is_tended(now: datetime, within: timedelta = SILENCE) -> bool:
    return AlertRound.objects.filter(at__range=(now - within, now + within)).exists()


@contextmanager
def _alone(name: str) -> Iterator[None]:
    """A fault in looking for one kind of alert must not stop the others."""
    try:
        yield
    except Exception:
        logger.exception("Looking for %s failed.", name)
