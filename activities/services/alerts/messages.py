"""Which channels hear of an alert and when, and retrying until they have."""

import logging
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime, timedelta
from threading import Thread

from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from activities.models import Alert, AlertChannel, Delivery
from activities.services.alerts import transport
from monitoring.formatting import duration, moment

REMINDER = timedelta(minutes=10)
LEASE = timedelta(seconds=12)  # Renewed while a send lasts. If its worker dies, another takes over.
LONGEST_RETRY_SECONDS = 60
ROUTINE_SENDS_A_CHANNEL = 2

logger = logging.getLogger(__name__)


def plan(now: datetime) -> None:
    """Give each unanswered alert the messages that have come due, each of them once."""
    sounding = Alert.objects.filter(state=Alert.State.SOUNDING).select_related("room")
    if not sounding:
        return
    channels = list(AlertChannel.objects.filter(active=True).prefetch_related("units"))
    planned = Delivery.objects.filter(alert__state=Alert.State.SOUNDING)
    made = set(planned.values_list("alert", "channel", "due_at"))
    unsent = set(planned.filter(sent_at=None).values_list("alert", "channel"))
    Delivery.objects.bulk_create(
        [
            Delivery(alert=alert, channel=channel, channel_name=channel.name, due_at=due)
            for alert in sounding
            for channel in channels
            if channel.carries(alert)
            and (due := _last_due(alert, channel, now))
            and (alert.pk, channel.pk, due) not in made
            and (alert.pk, channel.pk) not in unsent
        ],
        ignore_conflicts=True,
    )


def dispatch() -> list[Thread]:
    """Start each due message in its own thread: in a shared pool, slow ones would block a fall."""
    now = timezone.now()
    unsent = Delivery.objects.filter(
        alert__in=Alert.objects.open(), sent_at=None, channel__active=True
    ).select_related("channel", "alert__room__unit")
    under_way = [each for each in unsent if each.sending and each.next_try > now]
    busy = Counter(each.channel_id for each in under_way if not each.alert.is_urgent)
    senders = []
    for delivery in sorted(unsent, key=lambda each: (not each.alert.is_urgent, each.next_try)):
        may_start = delivery.alert.is_urgent or busy[delivery.channel_id] < ROUTINE_SENDS_A_CHANNEL
        if delivery.channel and delivery.next_try <= now and may_start and _claim(delivery):
            busy[delivery.channel_id] += not delivery.alert.is_urgent
            job = delivery, delivery.channel.address, compose(delivery.alert, now)
            senders.append(Thread(target=_deliver, args=job))
            senders[-1].start()
    return senders


def compose(alert: Alert, now: datetime) -> transport.Message:
    """Kind, room, time and link. No name, detail or picture, since it may leave the home."""
    lines = [f"{alert}.", f"Since {moment(alert.since)}."]
    if now - alert.since >= timedelta(minutes=1):
        lines[1] = f"Since {moment(alert.since)}, {duration(now - alert.since)} ago."
    if alert.delay:
        lines.append(f"Delayed: Wardlight learned of it {duration(alert.delay)} after it happened.")
    if alert.kind == Alert.Kind.TEST:
        lines.append("This is only a test. Open the link and take it.")
    if alert.state == Alert.State.TAKEN:
        lines.append("Someone has taken it.")
    elif alert.taken_at:
        lines.append("It was taken, but nobody has attended.")
    elif now - alert.raised_at >= timedelta(minutes=1):
        lines.append(f"Unanswered for {duration(now - alert.raised_at)}.")
    lines.append(settings.SITE_URL + alert.get_absolute_url())
    return transport.Message(" ".join(str(alert).split()), "\n".join(lines), alert.is_urgent)


def _last_due(alert: Alert, channel: AlertChannel, now: datetime) -> datetime | None:
    due = alert.sounded_at + timedelta(minutes=channel.after_minutes)
    if due > now:
        return None
    return due + (now - due) // REMINDER * REMINDER if alert.kind in Alert.ON_THE_FLOOR else due


def _claim(delivery: Delivery) -> bool:
    now = timezone.now()
    free = _this_attempt(delivery).filter(sent_at=None, next_try__lte=now)
    delivery.attempts += 1
    return bool(free.update(attempts=delivery.attempts, sending=True, next_try=now + LEASE))


def _this_attempt(delivery: Delivery) -> QuerySet[Delivery]:
    return Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts)


def _deliver(delivery: Delivery, address: str, message: transport.Message) -> None:
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(transport.send, address, message)
        while not wait([sending], LEASE.total_seconds() / 3).done:
            _write(_this_attempt(delivery), next_try=timezone.now() + LEASE)
    # An exception's text could hold the address.
    problem = (
        "The service's address could not be used." if sending.exception() else sending.result()
    )
    now = timezone.now()
    if problem:
        pause = timedelta(seconds=min(2 ** min(delivery.attempts, 10), LONGEST_RETRY_SECONDS))
        _write(_this_attempt(delivery), sending=False, problem=problem, next_try=now + pause)
        logger.warning("Alert %s to “%s”: %s", delivery.alert_id, delivery.channel_name, problem)
    else:
        _write(Delivery.objects.filter(pk=delivery.pk), sending=False, problem="", sent_at=now)
    _write(AlertChannel.objects.filter(pk=delivery.channel_id or 0), **transport.outcome(problem))


def _write(rows: QuerySet, **changes: object) -> None:
    """Holds no connection while a service is slow. A lost write only means another attempt."""
    try:
        rows.update(**changes)
    except Error as error:
        logger.warning("A message's progress could not be saved: %s", type(error).__name__)
    finally:
        connection.close()
