"""Residents, their stays and their consent."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Prefetch, Q
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.facility import stays
from monitoring.facility.forms.residents import (
    ConsentForm,
    GuardedForm,
    MoveInForm,
    ResidentForm,
    StayForm,
    WithdrawalForm,
)
from monitoring.facility.models import Resident, Stay
from monitoring.facility.views.pages import delete_page, form_page, note_saved, posted
from monitoring.facility.words import key

PAGE_SIZE = 60


def resident_list(request: Request) -> HttpResponse:
    former, text = "former" in request.GET, request.GET.get("q", "")
    present = Stay.objects.visible_to(request.user).filter(Q(end=None) | Q(end__gt=timezone.now()))
    visible = Resident.objects.visible_to(request.user)
    chosen = (visible.exclude if former else visible.filter)(pk__in=present.values("resident"))
    if words := [key(word) for word in text.split()]:
        # Matched here, because the databases do not agree on accents.
        names = chosen.values_list("pk", "first_name", "last_name", "reference")
        found = [pk for pk, *name in names if all(word in key("".join(name)) for word in words)]
        chosen = chosen.filter(pk__in=found)
    present = present.select_related("room__unit").prefetch_related("consents")
    rows = chosen.prefetch_related(Prefetch("stays", present, to_attr="present"))
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "facility/residents.html", {"page": page, "former": former, "q": text})


def resident_page(request: Request, pk: int) -> HttpResponse:
    resident = find(Resident, request.user, pk)
    rows = resident.stays.visible_to(request.user).select_related("room__unit")
    record(request.user, Action.VIEW, f"Stays and consent of {resident}", unit_id=_unit(resident))
    page = {"resident": resident, "stays": rows.prefetch_related("consents__recorded_by").reverse()}
    page["in_care"] = resident.is_in_care_of(request.user)
    return render(request, "facility/resident.html", page)


@requires(Role.SUPERVISOR)
def admit(request: Request) -> HttpResponse:
    person = ResidentForm(posted(request))
    form = MoveInForm(posted(request), request.user, Stay(), initial=_moving_in(request))
    if person.is_valid() and form.is_valid():
        with transaction.atomic():
            form.stay.resident = resident = person.save()
            if form.submit():
                messages.success(request, f"{resident} has moved into {form.stay.room}.")
                if "room" in request.GET and request.user.is_admin:
                    return redirect("room-setup", form.stay.room_id)
                return redirect("resident", resident.pk)
            transaction.set_rollback(True)
    return render(request, "facility/admit.html", {"person": person, "form": form})


@requires(Role.SUPERVISOR)
def edit_resident(request: Request, pk: int) -> HttpResponse:
    resident, back = find(Resident, request.user, pk), reverse("resident", args=[pk])
    if not resident.is_in_care_of(request.user):
        raise PermissionDenied(f"{resident} has moved to another unit, which keeps these details.")
    title = f"Details of {resident}"
    form = ResidentForm(posted(request), instance=resident)
    if form.is_valid():
        note_saved(request, form, f"the details of {form.save()}", _unit(resident))
        return redirect(back)
    return form_page(request, form, title, back)


@requires(Role.SUPERVISOR)
def add_stay(request: Request, pk: int) -> HttpResponse:
    resident = find(Resident, request.user, pk)
    stay = Stay(resident=resident)
    form = MoveInForm(posted(request), request.user, stay, initial=_moving_in(request))
    intro = "A present stay ends when this one begins. Each stay needs its own consent."
    return _stay_page(request, form, f"Move {resident} to a room", intro=intro)


@requires(Role.SUPERVISOR)
def edit_stay(request: Request, pk: int) -> HttpResponse:
    stay = find(Stay, request.user, pk)
    shown = model_to_dict(stay, ["room", "bed"])
    for name in ("start", "end"):
        shown[name] = (when := getattr(stay, name)) and when.replace(second=0, microsecond=0)
    form = StayForm(posted(request), request.user, stay, initial=shown)
    delete = reverse("stay-delete", args=[pk])
    return _stay_page(request, form, f"Stay of {stay.resident}", delete=delete)


@requires(Role.SUPERVISOR)
def delete_stay(request: Request, pk: int) -> HttpResponse:
    stay = find(Stay, request.user, pk)
    resident = stay.resident

    def delete() -> None:
        stays.remove_stay(stay, request.user)
        if not resident.stays.exists():
            resident.delete()

    only = resident.stays.count() == 1
    return delete_page(
        request,
        stay,
        f"{resident}, with their only stay" if only else f"the stay of {resident} in {stay.room}",
        back=reverse("resident", args=[resident.pk]),
        then=reverse("residents"),
        in_use="There are records of them. Give the stay an end instead.",
        delete=delete,
    )


@requires(Role.SUPERVISOR)
def give_consent(request: Request, pk: int) -> HttpResponse:
    stay = find(Stay, request.user, pk)
    form = ConsentForm(posted(request), request.user, stay, initial={"consent_start": timezone.now})
    intro = f"To monitoring in {stay.room}. From its start, it replaces any earlier consent."
    return _stay_page(request, form, f"Consent for {stay.resident}", intro=intro)


@requires(Role.SUPERVISOR)
def withdraw_consent(request: Request, pk: int) -> HttpResponse:
    stay = find(Stay, request.user, pk)
    form = WithdrawalForm(posted(request), request.user, stay)
    intro = f"Without it, nothing in {stay.room} is stored or analysed, and no fall is detected."
    return _stay_page(request, form, f"Withdraw consent for {stay.resident}", intro=intro)


def _stay_page(request: Request, form: GuardedForm, title: str, **more: str) -> HttpResponse:
    back = reverse("resident", args=[form.stay.resident_id])
    if form.submit():
        messages.success(request, "Saved.")
        return redirect(back)
    return form_page(request, form, title, back, **more)


def _moving_in(request: Request) -> dict[str, object]:
    return {"room": request.GET.get("room"), "start": timezone.now()}


def _unit(resident: Resident) -> int | None:
    stay = resident.latest_stay
    return stay.room.unit_id if stay else None
