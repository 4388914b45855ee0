"""Changing a plan's lines and a resident's absences."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from activities.models import Absence, PlanLine
from activities.plans import editing
from activities.plans.forms import AbsenceForm, LineForm
from activities.plans.residents import find_in_care, with_plans
from activities.views.care.parts import refusals_shown
from monitoring.accounts.access import Request, requires
from monitoring.accounts.models import Role
from monitoring.facility.views.pages import posted
from monitoring.formatting import moment


@requires(Role.SUPERVISOR)
def add_line(request: Request, pk: int) -> HttpResponse:
    return _line_page(request, LineForm(posted(request), find_in_care(request.user, pk)))


@require_POST
@requires(Role.SUPERVISOR)
def copy_plan(request: Request, pk: int) -> HttpResponse:
    resident = find_in_care(request.user, pk)
    with refusals_shown(request):
        source = forms.ModelChoiceField(with_plans(request.user)).clean(request.POST.get("source"))
        count = editing.copy_lines(source, resident, request.user)
        messages.success(request, f"Copied {count} of {source}’s lines. Check that each one suits.")
    return redirect("care-plan", pk)


@requires(Role.SUPERVISOR)
def change_line(request: Request, pk: int) -> HttpResponse:
    old = get_object_or_404(PlanLine, pk=pk)
    resident = find_in_care(request.user, old.resident_id)
    return _line_page(request, LineForm(posted(request), resident, old), old)


def _line_page(request: Request, form: LineForm, old: PlanLine | None = None) -> HttpResponse:
    back = reverse("care-plan", args=[form.resident.pk])
    if form.is_valid():
        days = form.cleaned_data["first_day"], form.cleaned_data["last_day"]
        with refusals_shown(request, form):
            if old:
                line = editing.change_line(old, form.line, request.user, *days)
            else:
                line = editing.add_line(form.line, request.user, *days)
            until = f", until {moment(line.end)}" if line.end else ""
            messages.success(request, f"{line}. In force from {moment(line.start)}{until}.")
            return redirect(request.path if "another" in request.POST else back)
    return render(request, "care/line.html", {"form": form, "old": old, "back": back})


@require_POST
@requires(Role.SUPERVISOR)
def stop_line(request: Request, pk: int) -> HttpResponse:
    line = get_object_or_404(PlanLine, pk=pk)
    find_in_care(request.user, line.resident_id)
    editing.stop_line(line, request.user)
    messages.success(request, f"Stopped {line}. Past days keep it.")
    return redirect("care-plan", line.resident_id)


def add_absence(request: Request, pk: int) -> HttpResponse:
    resident = find_in_care(request.user, pk)
    return _absence_page(request, Absence(resident=resident, start=timezone.now()))


def change_absence(request: Request, pk: int) -> HttpResponse:
    absence = get_object_or_404(Absence, pk=pk)
    resident = find_in_care(request.user, absence.resident_id)
    if "remove" in request.POST:
        editing.remove_absence(absence, request.user)
        messages.success(request, "Removed the absence.")
    elif "back" in request.POST:
        absence.end = min(timezone.now(), absence.end or timezone.now())
        with refusals_shown(request):
            editing.save_absence(absence, request.user)
            messages.success(request, f"{resident} is back.")
    else:
        return _absence_page(request, absence)
    return redirect("care-plan", resident.pk)


def _absence_page(request: Request, absence: Absence) -> HttpResponse:
    form = AbsenceForm(posted(request), instance=absence)
    back = reverse("care-plan", args=[absence.resident_id])
    if form.is_valid():
        with refusals_shown(request, form):
            editing.save_absence(form.instance, request.user)
            messages.success(request, "Saved the absence.")
            return redirect(back)
    page = {
        "form": form,
        "title": f"Absence of {absence.resident}",
        "intro": "Care due in this time reads as away. Falls in the room still raise alerts.",
        "back": back,
    }
    return render(request, "care/absence.html", page)
