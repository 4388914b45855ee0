from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from activities.footage.forms import StartForm
from activities.models import Event, Recording
from activities.models.recordings import PENDING, Status
from activities.services.footage import intake
from monitoring import spans
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Camera
from monitoring.facility.views.pages import posted

PAGE_SIZE = 50
FILTERS = {
    "attention": ("Needing attention", (Status.NEEDS_TIME, Status.FAILED, Status.REFUSED)),
    "pending": ("Being analysed", PENDING),
}


def _listed() -> QuerySet[Recording]:
    return Recording.objects.select_related("camera__room").order_by("-pk")


def recordings(request: Request) -> HttpResponse:
    cameras = Camera.objects.visible_to(request.user).select_related("room").order_by("room", "pk")
    chosen = next((one for one in cameras if str(one.pk) == request.GET.get("camera")), None)
    rows = _listed().visible_to(request.user)  # type: ignore[attr-defined]
    if chosen:
        rows = rows.filter(camera=chosen)
    if request.GET.get("show") in FILTERS:
        rows = rows.filter(status__in=FILTERS[request.GET["show"]][1])
    # By key rather than by page number: counting a year of one-minute files is slow.
    if (before := request.GET.get("before", "")[:18]).isdecimal():
        rows = rows.filter(pk__lt=int(before))
    rows = list(rows[: PAGE_SIZE + 1])
    page = {
        "cameras": cameras,
        "camera": chosen,
        "filters": {key: label for key, (label, _) in FILTERS.items()},
        "recordings": rows[:PAGE_SIZE],
        "older": rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None,
        "busy": any(row.status in PENDING for row in rows),
    }
    return render(request, "footage/recordings.html", page)


def recording(request: Request, pk: int) -> HttpResponse:
    return _recording_page(request, find(_listed(), request.user, pk), None)


@requires(Role.SUPERVISOR)
def recording_start(request: Request, pk: int) -> HttpResponse:
    row = find(_listed(), request.user, pk)
    form = StartForm(posted(request))
    if not form.is_valid():
        return _recording_page(request, row, form if form.is_bound else None)
    try:
        intake.set_start(row, form.cleaned_data["start"], request.user)
        messages.success(request, "Saved the start. Its events move with it.")
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("recording", pk)


def _recording_page(request: Request, row: Recording, form: StartForm | None) -> HttpResponse:
    form = form or StartForm(initial={"start": row.start})
    events = Event.objects.none()
    if row.start and row.end:
        events = Event.objects.during(row.start, row.end).filter(room=row.camera.room_id)
    page = {
        "recording": row,
        "form": form,
        "readings": form.fields["start"].readings or [spans.at(each) for each in row.readings],  # type: ignore[attr-defined]
        "events": events.select_related("activity_type").order_by("start")[:200],
    }
    return render(request, "footage/recording.html", page)
