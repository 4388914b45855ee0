"""The search page, and its results as CSV."""

from django import forms
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from activities.models import Event
from activities.search.filters import Filters
from activities.search.gaps import blindness
from activities.search.parser import parse
from activities.search.reading import Doubt, Reading
from activities.search.results import events_for, newest
from activities.search.table import event_rows
from activities.search.words import vocabulary_of
from activities.views.care.parts import asked
from monitoring.accounts.access import Request, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.spreadsheet import csv_rows

PAGE_SIZE = 25
COUNTED = 1000  # Past this, counting would cost more than the search.
EXAMPLES = ("BP yesterday", "vital signs last week", "meals today", "falls", "unconfirmed today")
_PAGE = forms.IntegerField(required=False, min_value=1, max_value=2000)


def _read(request: Request) -> tuple[Reading, Filters]:
    words = vocabulary_of(request.user)
    reading = parse(request.GET.get("q", ""), words, timezone.localtime())
    filters = Filters(request.GET, words)
    if filters.is_valid():
        filters.apply_to(reading)
    reading.doubts += [Doubt(str(text)) for texts in filters.errors.values() for text in texts]
    return reading, filters


def search(request: Request) -> HttpResponseBase:
    reading, filters = _read(request)
    text = request.GET.get("q", "").strip()
    page = {"q": text, "reading": reading, "filters": filters, "examples": EXAMPLES}
    if (text or filters.has_changed()) and not reading.stopped:
        number = asked(request, "page", _PAGE) or 1
        first = (number - 1) * PAGE_SIZE
        keys = newest(request.user, reading, first + PAGE_SIZE + 1)
        shown, has_next = keys[first:][:PAGE_SIZE], len(keys) > first + PAGE_SIZE
        most, count = max(COUNTED, first + PAGE_SIZE), len(keys)
        if has_next:
            count = events_for(request.user, reading).order_by()[: most + 1].count()
        events = Event.objects.filter(pk__in=shown).order_by("-start", "-pk")
        record(request.user, Action.VIEW, f"Search. {_described(reading)}")
        page |= {
            "searched": True,
            "events": events.select_related("room", "resident", "activity_type", "review"),
            "count": min(count, most),
            "is_capped": count > most,
            "first": first + 1,
            "last": first + len(shown),
            "previous": number - 1,
            "next": number + 1 if has_next else None,
            "blindness": blindness(request.user, reading),
        }
    return render(request, "care/search.html", page)


@requires(Role.SUPERVISOR)
def search_csv(request: Request) -> HttpResponseBase:
    reading, _ = _read(request)
    if reading.stopped:
        return search(request)
    record(request.user, Action.EXPORT, f"Search results, as CSV. {_described(reading)}")
    return _download(events_for(request.user, reading))


def _download(events: QuerySet[Event]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        csv_rows(event_rows(events)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="wardlight-search.csv"'},
    )


def _described(reading: Reading) -> str:
    return "; ".join(f"{heading}: {text}" for heading, text in reading.summary)
