from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from activities.footage.forms import HoldForm
from activities.models import Event, Hold
from activities.retention import holds as holding
from activities.retention.export import export_hold
from activities.retention.forecast import forecast
from activities.ward.falls import falls_for
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Home, Resident
from monitoring.facility.views.pages import posted


@requires(Role.SUPERVISOR)
def storage(request: Request) -> HttpResponse:
    expected = forecast(Home.get().footage_days)
    falls = holding.kept_falls(falls_for(request.user)).order_by("-start")
    units = set(request.user.units.values_list("pk", flat=True))
    page = {
        "forecast": expected,
        "cameras": [
            use
            for use in expected.cameras
            if request.user.is_admin or use.camera.room.unit_id in units
        ],
        "page": Paginator(falls.select_related("room", "resident"), 20).get_page(
            request.GET.get("page")
        ),
        "holds": Hold.objects.visible_to(request.user)
        .filter(released_at=None)
        .select_related("resident"),
    }
    return render(request, "footage/storage.html", page)


@requires(Role.SUPERVISOR)
def holds(request: Request, pk: int) -> HttpResponse:
    resident = find(Resident, request.user, pk)
    form = HoldForm(posted(request))
    if form.is_valid():
        try:
            holding.hold(resident, *form.period, form.cleaned_data["reason"], request.user)
            messages.success(request, "The period is held until it is released.")
            return redirect("holds", pk)
        except ValidationError as error:
            form.add_error(None, error)
    held = resident.holds.visible_to(request.user).select_related("room", "author")
    return render(
        request, "footage/holds.html", {"resident": resident, "form": form, "holds": held}
    )


@requires(Role.SUPERVISOR)
@require_POST
def release_hold(request: Request, pk: int) -> HttpResponse:
    held = find(Hold, request.user, pk)
    holding.release_hold(held, request.user)
    messages.success(request, "Released. Footage whose time is up will now be deleted.")
    return redirect("holds", held.resident_id)


@requires(Role.SUPERVISOR)
@require_POST
def release_fall(request: Request, pk: int) -> HttpResponse:
    holding.release_fall(find(Event, request.user, pk), request.user)
    messages.success(request, "Released. The record of the fall stays.")
    return redirect("storage")


@requires(Role.SUPERVISOR)
@require_POST
def export(request: Request, pk: int) -> HttpResponseBase:
    held = find(Hold, request.user, pk)
    try:
        pieces = export_hold(held, request.user, with_clips="clips" in request.POST)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("holds", held.resident_id)
    headers = {"Content-Disposition": f'attachment; filename="wardlight-hold-{pk}.zip"'}
    return StreamingHttpResponse(pieces, content_type="application/zip", headers=headers)
