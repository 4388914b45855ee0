"""Alerts as pages show them."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from activities.models import Alert, Delivery, Detection
from monitoring.accounts.models import User
from monitoring.formatting import clock, duration

_RANK = {kind: place for place, kind in enumerate(Alert.Kind.values)}


def described() -> QuerySet[Alert]:
    failing = Delivery.objects.filter(alert=OuterRef("pk"), sent_at=None, channel__active=True)
    return Alert.objects.select_related(
        "room__unit", "resident", "event__resident", "taken_by"
    ).annotate(
        undelivered=Exists(failing.exclude(problem="")),
        still_found=Exists(Detection.objects.filter(event=OuterRef("event"))),
    )


def open_alerts(user: User, now: datetime, *, everything: bool) -> list[Alert]:
    """Most pressing first, then oldest first, so that a new alert never slides under a finger."""
    alerts = described().visible_to(user).open()  # type: ignore[attr-defined]
    if not everything:
        alerts = alerts.filter(kind__in=Alert.URGENT)
    for alert in alerts:
        minutes = (now - alert.since).total_seconds() // 60
        alert.age = f"{duration(minutes * 60)} ago" if minutes > 0 else "just now"
        alert.situation = situation(alert)
    return sorted(
        alerts,
        key=lambda alert: (not alert.is_urgent, alert.state, _RANK[alert.kind], alert.pk),
    )


def situation(alert: Alert) -> str:
    """What is known to have happened since. The alert must come from `described`."""
    if alert.cleared_at:
        return f"Over since {clock(alert.cleared_at)}"
    if not alert.event:
        return ""
    if not alert.still_found:  # type: ignore[attr-defined]
        return "Reanalysis no longer finds it: check in person"
    if alert.event.open:
        return "Not seen to get up"
    return f"Last seen down at {clock(alert.event.end)}"
