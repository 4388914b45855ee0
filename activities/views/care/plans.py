"""A resident's plan and a unit's care, a day at a time, and answering what is due."""

from collections import defaultdict
from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from activities.models import Answer, Event, PlanLine
from activities.plans import DueItem, answers, due_items
from activities.plans.forms import AnswerForm
from activities.plans.leads import add_leads
from activities.plans.overview import DayChart, by_urgency, tally, with_context, with_warnings
from activities.plans.residents import room_of, with_plans
from activities.plans.schedule import DAY
from activities.views.care.parts import (
    asked_day,
    asked_unit,
    check,
    day_links,
    go_back,
    refusals_shown,
)
from monitoring import spans
from monitoring.accounts.access import Request, find
from monitoring.accounts.log import Action, record
from monitoring.facility.models import Resident, Stay

RESIDENTS_A_PAGE = 40
QUESTIONS_SHOWN = 6
PAST_LINES_SHOWN = 30


def care_plan(request: Request, pk: int) -> HttpResponse:
    user, now = request.user, timezone.now()
    resident, day = find(Resident, user, pk), asked_day(request) or timezone.localdate()
    start, end = spans.day_span(day)
    items, context = with_context([pk], start, end, user)
    add_leads(items, context)
    room = room_of(resident, user)
    unit_id = room.unit_id if room else None
    record(user, Action.VIEW, f"Care plan of {resident}, {day}", unit_id=unit_id)
    page = {
        "resident": resident,
        "room": room,
        **by_urgency(items),
        "tally": tally(items),
        "chart": DayChart(resident, items, start, end, user),
        "now": now,
        **day_links(day),
    }
    if room or user.is_admin:
        lines = resident.plan_lines.select_related("activity_type", "author")
        current = lines.filter(Q(end=None) | Q(end__gt=now)).order_by("opens", "start")
        absences = resident.absences.filter(Q(end=None) | Q(end__gt=min(now, start) - 7 * DAY))
        page |= {
            "in_care": True,
            "lines": with_warnings(resident, list(current)),
            "sources": with_plans(user),
            "past_lines": lines.filter(end__lte=now).order_by("-end")[:PAST_LINES_SHOWN],
            "absences": absences[:PAST_LINES_SHOWN],
        }
    return render(request, "care/plan.html", page)


def unit_care(request: Request) -> HttpResponse:
    unit, units = asked_unit(request)
    day, now = asked_day(request) or timezone.localdate(), timezone.now()
    start, end = spans.day_span(day)
    since = now - DAY if start <= now < end else start  # Last evening's questions still stand.
    stays = Stay.objects.during(since, end - timedelta(seconds=1)).filter(room__unit=unit)
    latest = {stay.resident_id: stay for stay in stays.select_related("resident", "room")}
    ordered = sorted(latest.values(), key=lambda stay: (len(stay.room.name), stay.room.name))
    page = Paginator(ordered, RESIDENTS_A_PAGE).get_page(request.GET.get("page"))
    items, context = with_context([stay.resident_id for stay in page], since, end, request.user)

    questions = sorted(
        (item for item in items if item.needs_answer),
        key=lambda item: (bool(item.why), now - item.end),  # What was not seen comes first.
    )
    add_leads(questions[:QUESTIONS_SHOWN], context)
    of_the_day = [item for item in items if item.end > start]
    by_resident: dict[int, dict[str, list[DueItem]]] = defaultdict(dict)
    for item in of_the_day:
        by_resident[item.resident_id].setdefault(item.label, []).append(item)
    labels = sorted({item.label for item in of_the_day}, key=lambda name: (name == "Visit", name))
    record(request.user, Action.VIEW, f"Care in {unit}, {day}", unit_id=unit.pk if unit else None)
    shown = {
        "unit": unit,
        "units": units,
        "page": page,
        "questions": [(item, latest[item.resident_id]) for item in questions[:QUESTIONS_SHOWN]],
        "question_count": len(questions),
        "tally": tally(of_the_day),
        "labels": labels,
        "rows": [(stay, _cells(by_resident[stay.resident_id], labels)) for stay in page],
        "now": now,
    }
    return render(request, "care/unit.html", shown | day_links(day))


def _cells(by_label: dict[str, list[DueItem]], labels: list[str]) -> list[list[DueItem]]:
    return [by_label.get(label, []) for label in labels] if by_label else []


@require_POST
def answer_item(request: Request, pk: int, epoch: int) -> HttpResponse:
    user = request.user
    line = get_object_or_404(PlanLine, pk=pk, resident__in=Resident.objects.visible_to(user))
    if not 40_000_000 < epoch < 7_000_000_000:
        raise Http404
    start = spans.at(epoch)
    due = due_items([line.resident_id], start, start + timedelta(seconds=1), user)
    if not (item := next((item for item in due if (item.line, item.start) == (line, start)), None)):
        raise Http404("The plan has changed, and this is no longer due.")
    with refusals_shown(request):
        said = check(AnswerForm(request.POST))
        outcome, note, done = said["outcome"], said["note"], "answer taken back"
        if outcome == "undo":
            answers.withdraw(item, user)
        elif said["event"]:
            answers.count_event(item, find(Event, user, said["event"]), user, note)
            done = "counted"
        elif outcome == Answer.Outcome.GIVEN:
            answers.record_given(item, said["time"], user, note)
            done = f"recorded as given at {said['time']:%H:%M}"
        else:
            done = f"marked {answers.mark(item, outcome, user, note).get_outcome_display().lower()}"
        what = f"{line.resident}, {item.label.lower()} {item.hours}"
        link = item.get_absolute_url()
        messages.success(request, format_html('{}: {}. <a href="{}">Show it</a>', what, done, link))
    return go_back(request, item.get_absolute_url(), to_place=False)
