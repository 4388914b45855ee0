"""The shift handover, and a resident's weeks."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from activities.plans.overview import tally
from activities.plans.residents import room_of
from activities.plans.schedule import DAY
from activities.reports import plots, shifts
from activities.reports.handover import handover
from activities.reports.weeks import BANDS, weeks
from activities.views.care.parts import asked, asked_day, asked_unit
from monitoring.accounts.access import Request, find
from monitoring.accounts.log import Action, record
from monitoring.facility.models import Resident

LENGTHS = (1, 4, 8, 12)
_SHIFT = forms.ChoiceField(choices=[(name, name) for name in shifts.NAMES], required=False)
_LENGTH = forms.IntegerField(required=False, min_value=1, max_value=max(LENGTHS))


def shift_handover(request: Request) -> HttpResponse:
    unit, units = asked_unit(request)
    home, now = request.home, timezone.now()  # type: ignore[attr-defined]
    usual = shifts.shift_to_hand_over(home, now)
    wanted = asked(request, "shift", _SHIFT) or usual.name, asked_day(request) or usual.day
    around = shifts.shifts_around(home, wanted[1])
    place = [(shift.name, shift.day) for shift in around].index(wanted)
    before, shift, after = around[place - 1 : place + 2]
    page: dict[str, object] = {"unit": unit, "units": units, "now": now}
    page |= {"shift": shift, "before": before, "after": after}
    if unit:
        report = handover(unit, shift)
        page |= {"report": report, "tally": tally(report.items)}
        summary = f"Handover of {unit}, {shift.name} of {shift.day}"
        record(request.user, Action.VIEW, summary, unit_id=unit.pk)
    return render(request, "care/handover.html", page)


def resident_weeks(request: Request, pk: int) -> HttpResponse:
    resident, today = find(Resident, request.user, pk), timezone.localdate()
    last, count = asked_day(request) or today, asked(request, "weeks", _LENGTH) or 4
    report = weeks(resident, request.user, last, count)
    room = room_of(resident, request.user)
    summary = f"Weeks of {resident}, to {last}"
    record(request.user, Action.VIEW, summary, unit_id=room.unit_id if room else None)
    page = {
        "resident": resident,
        "report": report,
        "bands": list(BANDS),
        "care_plot": plots.care_plot(report.days),
        "bed_plot": plots.bed_plot(report.days),
        "fall_plot": plots.fall_plot(report.days),
        "first": report.days[0].date,
        "last": last,
        "count": count,
        "lengths": LENGTHS,
        "before": last - DAY * 7 * count,
        "after": min(today, last + DAY * 7 * count) if last < today else None,
    }
    return render(request, "care/weeks.html", page)
