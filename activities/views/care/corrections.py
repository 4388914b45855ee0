"""Correcting an event, and adding an activity."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from activities.models import Correction, Event
from activities.plans.schedule import DAY
from activities.services import corrections
from activities.views.care.correction_forms import AddForm, CorrectionForm
from activities.views.care.parts import asked, asked_key, check, go_back, refusals_shown
from monitoring import spans
from monitoring.accounts.access import Request, find
from monitoring.facility.views.pages import posted
from monitoring.formatting import moment

Action = Correction.Action


@require_POST
def correct(request: Request, pk: int) -> HttpResponse:
    event = find(Event, request.user, pk)
    with refusals_shown(request):
        said = check(CorrectionForm(request.POST, event))
        _apply(event, said, request)
        done = Action(said["action"]).label
        messages.success(request, f"{done}: {event.title}, {event.room}, {moment(event.start)}.")
        return go_back(request, event.get_absolute_url())
    return go_back(request, event.get_absolute_url(), to_place=False)


def _apply(event: Event, said: dict[str, Any], request: Request) -> None:
    action, by = said["action"], (request.user, said["reason"])
    if action == Action.RELABEL:
        corrections.relabel(event, said["activity_type"], *by)
    elif action == Action.RETIME:
        corrections.retime(event, said["start"], said["end"], *by)
    elif action == Action.ASSIGN:
        corrections.assign(event, said["resident"], *by)
    elif event.kind not in corrections.CARE_KINDS:
        raise ValidationError("A fall is confirmed or rejected by reviewing it.")
    else:
        (corrections.confirm if action == Action.CONFIRM else corrections.reject)(event, *by)


def next_to_review(request: Request, pk: int) -> HttpResponse:
    """The unit's newest activity before this one that nobody has looked at."""
    event = find(Event, request.user, pk)
    waiting = Event.objects.filter(
        room__unit=event.room.unit_id,
        kind=Event.Kind.CARE,
        state=Event.State.SEEN,
        start__range=(event.start - 7 * DAY, event.start),
    )
    if found := waiting.exclude(start=event.start, pk__gte=pk).order_by("-start", "-pk").first():
        return redirect(found)
    messages.info(request, "Nothing in the week before this awaits review.")
    return redirect(event)


def add_activity(request: Request) -> HttpResponse:
    epoch = asked(request, "at", forms.FloatField(required=False, min_value=0, max_value=7e9))
    start = spans.at(epoch) if epoch else timezone.now()
    chosen = {name: asked_key(request, name) for name in ("resident", "room")}
    form = AddForm(posted(request), request.user, start, **chosen)
    if form.is_valid():
        said = form.cleaned_data
        with refusals_shown(request, form):
            event = corrections.add(
                said["room"],
                said["activity_type"],
                said["start"],
                said["end"],
                request.user,
                said["reason"],
                resident=said["resident"],
            )
            messages.success(request, f"Recorded {event.title.lower()}, {moment(event.start)}.")
            return redirect(event)
    page = {
        "form": form,
        "title": "Add an activity",
        "intro": "For care that the cameras did not see. It will read as recorded by staff.",
        "submit": "Add",
    }
    return render(request, "form.html", page)
