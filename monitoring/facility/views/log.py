"""The log of views, exports and changes. A supervisor sees that of their own units."""

from datetime import timedelta
from itertools import chain

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from monitoring import spans
from monitoring.accounts.access import Request, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import LogEntry, Role, User
from monitoring.facility.models import Resident
from monitoring.facility.words import key
from monitoring.forms import DatePicker, check_year
from monitoring.spreadsheet import csv_rows

PAGE_SIZE = 50
USUAL_PERIOD = timedelta(days=30)


class LogFilter(forms.Form):
    q = forms.CharField(label="Words", required=False, max_length=200, widget=forms.SearchInput)
    action = forms.ChoiceField(
        label="What", required=False, choices=[("", "Anything"), *Action.choices]
    )
    since = forms.DateField(
        label="From", required=False, widget=DatePicker(), validators=[check_year]
    )
    until = forms.DateField(
        label="To", required=False, widget=DatePicker(), validators=[check_year]
    )

    def entries(self, user: User) -> QuerySet[LogEntry]:
        if not self.is_valid():
            return LogEntry.objects.none().order_by("-at")
        rows, data = LogEntry.objects.all(), self.cleaned_data
        if not user.is_admin:
            rows = rows.filter(unit_id__in=user.units.values("pk"))
        for word in data["q"].split():
            places = ("summary", "reason", "user__username", "user__first_name", "user__last_name")
            found = ((f"{at}__icontains", one) for one in _spellings(word) for at in places)
            rows = rows.filter(Q(*found, _connector=Q.OR))
        if data["action"]:
            rows = rows.filter(action=data["action"])
        if data["since"]:
            rows = rows.filter(at__gte=spans.day_span(data["since"])[0])
        if data["until"]:
            rows = rows.filter(at__lt=spans.day_span(data["until"])[1])
        return rows.select_related("user").order_by("-at")


def _spellings(word: str) -> set[str]:
    """The databases do not agree on accents, so a name is also sought as it is written here."""
    people = (model.objects.values_list("first_name", "last_name") for model in (Resident, User))
    names = {name for person in chain(*people) for name in " ".join(person).split()}
    return {word, *(name for name in names if key(word) and key(name) == key(word))}


@requires(Role.SUPERVISOR)
def log_page(request: Request) -> HttpResponseBase:
    query = request.GET.copy()
    query.setdefault("since", str(timezone.localdate() - USUAL_PERIOD))
    form = LogFilter(query)
    entries = form.entries(request.user)
    if "csv" in query and form.is_valid():
        record(request.user, Action.EXPORT, "The log, as CSV")
        return _download(entries)
    page = Paginator(entries, PAGE_SIZE).get_page(query.get("page"))
    return render(request, "facility/log.html", {"form": form, "page": page})


def _download(entries: QuerySet[LogEntry]) -> StreamingHttpResponse:
    zone = timezone.get_current_timezone()  # The rows are read after the request has ended.
    rows = (
        (
            entry.at.astimezone(zone).isoformat(" ", "seconds"),
            str(entry.user or "Wardlight"),
            entry.get_action_display(),
            entry.summary,
            entry.reason,
        )
        for entry in entries.iterator()
    )
    return StreamingHttpResponse(
        csv_rows(chain([("When", "Who", "What", "Details", "Reason")], rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="wardlight-log.csv"'},
    )
