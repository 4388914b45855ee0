"""Sending one message through Apprise, without letting its address slip into a log or a page."""

import logging
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.utils import timezone

from activities.models import AlertChannel
from monitoring.accounts import log
from monitoring.accounts.models import User

# Both quote addresses in their warnings.
for _name in ("apprise", "urllib3"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    urgent: bool = False


def service_name(address: str) -> str:
    """What Apprise calls the address's service, or "" if it cannot use the address."""
    services = _notifier(address)
    return str(services[0].service_name) if len(services) == 1 else ""


@cache
def warm_up() -> None:
    """Apprise takes seconds to load its services, which the first fall must not wait for."""
    service_name("json://localhost")


def send(address: str, message: Message) -> str:
    """Returns "" once the service has accepted the message, and otherwise why it has not."""
    notifier = _notifier(address)
    for service in notifier:
        service.optional = False  # An "optional" service reports its failures as successes.
    kind = "failure" if message.urgent else "warning"
    with notifier.notify(message.body, message.title, kind, body_format="text") as result:
        return "" if result else _reason(" ".join(entry.message for entry in result.logs()))


def send_test(channel: AlertChannel, user: User) -> str:
    body = f"This tests the channel “{channel}”. Nobody needs help.\n{settings.SITE_URL}/"
    problem = send(channel.address, Message("Test message from Wardlight", body))
    AlertChannel.objects.filter(pk=channel.pk).update(**outcome(problem))
    log.record(user, log.Action.CHANGE, f"Tested the alert channel “{channel}”", reason=problem)
    return problem


def outcome(problem: str) -> dict[str, object]:
    """What a channel remembers of its latest send."""
    return {"problem": problem} if problem else {"problem": "", "last_sent": timezone.now()}


def _notifier(address: str) -> Any:
    import apprise  # Slow to import, and most processes never send.

    asset = apprise.AppriseAsset(
        app_id="Wardlight",
        app_desc="Wardlight",
        service_timeout=0,  # A deadline would queue every send in one shared pool of threads.
        http_redirects=False,  # A redirect drops the message, and may still end in "200 OK".
    )
    return apprise.Apprise([address], asset=asset)


def _reason(warnings: str) -> str:
    """In our own words, since Apprise's may quote the address."""
    if status := re.search(r"error=(\d{3})\b", warnings):
        return f"The service answered with HTTP status {status[1]}."
    if "Sending email" in warnings:
        return "The mail server refused the sender, the recipient or the message."
    if "submitting email" in warnings:
        return "The mail server could not be reached securely, or refused the user or password."
    if "connection error" in warnings.lower():
        return "The service could not be reached, or did not answer in time."
    return "The service did not accept the message."
