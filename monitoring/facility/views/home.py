"""The home's settings, its units and rooms, and the privacy pause."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.facility import pauses
from monitoring.facility.forms.home import HomeForm, RoomForm, UnitForm
from monitoring.facility.models import Home, Room, Unit
from monitoring.facility.views.pages import delete_page, form_page, note_saved, posted


@requires(Role.ADMIN)
def home_settings(request: Request) -> HttpResponse:
    form = HomeForm(posted(request), instance=Home.get())
    if form.is_valid():
        form.instance.reviewed = True
        home = form.save()
        kept = f"footage for {home.footage_days} days and pictures for {home.picture_days}"
        summary = f"Saved the home’s settings: on {home.timezone} time, keeping {kept}"
        record(request.user, Action.CHANGE, summary)
        messages.success(request, "Saved the home’s settings.")
        return redirect("setup")
    return form_page(request, form, "Home settings", reverse("setup"))


@requires(Role.ADMIN)
def units(request: Request) -> HttpResponse:
    rows = Unit.objects.annotate(room_count=Count("rooms")).order_by("name")
    return render(request, "facility/units.html", {"units": rows.prefetch_related("members")})


@requires(Role.ADMIN)
def edit_unit(request: Request, pk: int | None = None) -> HttpResponse:
    unit = None if pk is None else find(Unit, request.user, pk)
    title = f"Rename {unit}" if unit else "Add a unit"
    form = UnitForm(posted(request), instance=unit)
    if form.is_valid():
        note_saved(request, form, f"the unit {form.save()}", form.instance.pk)
        return redirect("units")
    delete = unit and reverse("unit-delete", args=[pk])
    return form_page(request, form, title, reverse("units"), delete=delete)


@requires(Role.ADMIN)
def delete_unit(request: Request, pk: int) -> HttpResponse:
    unit, back = find(Unit, request.user, pk), reverse("units")
    in_use = "First move its rooms to another unit, and untick it in the alert channels."
    return delete_page(request, unit, f"the unit {unit}", back=back, then=back, in_use=in_use)


@requires(Role.ADMIN)
@transaction.atomic
def edit_room(request: Request, pk: int | None = None) -> HttpResponse:
    room = None if pk is None else find(Room, request.user, pk)
    title = f"Change {room}" if room else "Add a room"
    form = RoomForm(posted(request), instance=room)
    if form.is_valid():
        room = form.save()
        note_saved(request, form, f"{room} in {room.unit}", room.unit_id)
        return redirect("room-setup", room.pk)
    back = reverse("room-setup", args=[pk]) if room else reverse("setup")
    return form_page(request, form, title, back, delete=room and reverse("room-delete", args=[pk]))


@requires(Role.ADMIN)
def delete_room(request: Request, pk: int) -> HttpResponse:
    room, back = find(Room, request.user, pk), reverse("room-setup", args=[pk])
    in_use = "It has stays, cameras or records."
    return delete_page(request, room, str(room), back=back, then=reverse("setup"), in_use=in_use)


@require_POST
def pause_room(request: Request, pk: int) -> HttpResponse:
    room = find(Room, request.user, pk)
    (pauses.resume if "resume" in request.POST else pauses.pause)(room, request.user)
    if request.htmx:
        return HttpResponseClientRefresh()
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "board")
