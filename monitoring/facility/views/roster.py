from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from monitoring.accounts.access import Request, requires
from monitoring.accounts.models import Role
from monitoring.facility.roster.plan import import_rows, plan_rows
from monitoring.facility.roster.sheet import MAX_BYTES, decode, read_sheet
from monitoring.facility.views.pages import posted


class RosterForm(forms.Form):
    file = forms.FileField(
        label="CSV file",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
    )
    # The preview carries the file's text, so nothing is stored until it is imported.
    text = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    day_first = forms.NullBooleanField(
        label="Order of dates",
        required=False,
        widget=forms.Select(
            choices=[
                ("", "As the file shows"),
                ("true", "Day first: 24/03/1938"),
                ("false", "Month first: 03/24/1938"),
            ]
        ),
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("file"):
            data["text"] = decode(data["file"].read(MAX_BYTES + 1))
        elif not data.get("text"):
            raise forms.ValidationError("Choose a file.")
        data["sheet"] = read_sheet(data["text"])


@requires(Role.SUPERVISOR)
def import_residents(request: Request) -> HttpResponse:
    form = RosterForm(posted(request), request.FILES or None)
    if not form.is_valid():
        return render(request, "facility/import.html", {"form": form})
    data = form.cleaned_data
    rows = plan_rows(data["sheet"], request.user, data["day_first"])
    if "import" in request.POST:
        count = import_rows(rows, request.user)
        left = sum(not row.known for row in rows) - count
        messages.success(request, f"Imported {count} resident{pluralize(count)}.")
        if left:
            messages.warning(request, f"Left out {left} row{pluralize(left)} with errors.")
        return redirect("residents")
    page: dict[str, Any] = {
        "form": form,
        "text": data["text"],
        "rows": sorted(rows, key=lambda row: not row.error),
        "ignored": data["sheet"].ignored,
        "ready": sum(row.stay is not None for row in rows),
        "faulty": sum(bool(row.error) for row in rows),
    }
    return render(request, "facility/import.html", page)
