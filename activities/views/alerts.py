from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from activities.models import Alert
from activities.services import alerts
from activities.services.alerts import rounds
from activities.ward.alerts import described, open_alerts, situation
from monitoring.accounts import log
from monitoring.accounts.access import Request, find, requires, unattended
from monitoring.accounts.models import Role
from monitoring.facility.models import Room

LONGEST_NOTE = 500


def alarm_context(request: Request, *, everything: bool) -> dict[str, Any]:
    now = timezone.now()
    if not rounds.is_tended(now, rounds.STAND_IN_AFTER):
        rounds.raise_urgent(now)  # A fall must reach the screens even with the worker dead.
        untended = everything and not rounds.is_tended(now)
    else:
        untended = False
    shown = open_alerts(request.user, now, everything=everything)
    routine = [
        each.pk for each in shown if each.state == each.State.SOUNDING and not each.is_urgent
    ]
    return {"alerts": shown, "routine": routine, "untended": untended}


@unattended
def alerts_now(request: Request) -> HttpResponse:
    context = alarm_context(request, everything="all" in request.GET)
    return render(request, "ward/open_alerts.html", context)


def alert_list(request: Request) -> HttpResponse:
    rows = Alert.objects.visible_to(request.user).select_related("room__unit", "taken_by")
    page = Paginator(rows.order_by("-pk"), 50).get_page(request.GET.get("page"))
    return render(request, "ward/alerts.html", {"page": page})


def alert_page(request: Request, pk: int) -> HttpResponse:
    rows = described().prefetch_related("steps__user", "deliveries__channel")
    alert = find(rows, request.user, pk)
    alert.situation = situation(alert)
    unit_id = alert.room and alert.room.unit_id
    log.record(request.user, log.Action.VIEW, f"Alert {alert.pk}, “{alert}”", unit_id=unit_id)
    return render(request, "ward/alert.html", {"alert": alert})


@unattended
@require_POST
def take(request: Request, pk: int) -> HttpResponse:
    alert = find(Alert, request.user, pk)
    if not alerts.take(alert, request.user, _witness(request)) and not request.htmx:
        messages.info(request, "This alert had already been answered.")
    return _answered(request, alert)


@unattended
@require_POST
def take_routine(request: Request) -> HttpResponse:
    """Only those that were on the screen, and never an urgent one."""
    listed = set(request.POST.get("alerts", "").split())
    for alert in Alert.objects.visible_to(request.user).open().exclude(kind__in=Alert.URGENT):
        if str(alert.pk) in listed:
            alerts.take(alert, request.user, _witness(request))
    return HttpResponse(status=204) if request.htmx else redirect("board")


@unattended
@require_POST
def attend(request: Request, pk: int) -> HttpResponse:
    alert = find(Alert, request.user, pk)
    alerts.attend(alert, request.user, _witness(request))
    return _answered(request, alert)


@require_POST
def close(request: Request, pk: int) -> HttpResponse:
    alert = find(Alert, request.user, pk)
    note = request.POST.get("note", "").strip()
    if len(note) > LONGEST_NOTE or "\0" in note:
        messages.error(
            request, f"Not closed: a note is plain text of {LONGEST_NOTE} letters at most."
        )
        return redirect(alert)
    alerts.close(alert, request.user, note)
    return _answered(request, alert)


@require_POST
@requires(Role.SUPERVISOR)
def raise_test(request: Request, pk: int) -> HttpResponse:
    alert = alerts.raise_test(find(Room, request.user, pk), request.user)
    messages.success(
        request, "The test goes wherever a fall would. Ask someone on duty to take it."
    )
    return redirect(alert)


def _witness(request: Request) -> str:
    """At an idle board, whoever tapped need not be who signed it in."""
    return "At an unattended board." if request.idle else ""


def _answered(request: Request, alert: Alert) -> HttpResponse:
    if request.htmx:
        return HttpResponse(status=204)
    return redirect("board" if request.idle else alert)
