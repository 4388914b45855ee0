"""What the care pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from activities.plans.forms import DayField
from activities.plans.schedule import DAY
from monitoring import spans
from monitoring.accounts.access import Request, find
from monitoring.facility.models import Unit

_EPOCH = forms.FloatField(required=False, min_value=40_000_000, max_value=7_000_000_000)
_KEY = forms.IntegerField(required=False, min_value=1, max_value=2**62)


def asked(request: Request, name: str, field: forms.Field) -> Any:
    try:
        return field.clean(request.GET.get(name))
    except ValidationError as error:
        raise BadRequest(f"The address's “{name}” cannot be read. {error.messages[0]}") from error


def asked_key(request: Request, name: str) -> int | None:
    return asked(request, name, _KEY)


def asked_day(request: Request) -> date | None:
    if epoch := asked(request, "at", _EPOCH):
        return timezone.localdate(spans.at(epoch))
    return asked(request, "date", DayField())


def day_links(day: date) -> dict[str, date]:
    return {"day": day, "before": day - DAY, "after": day + DAY, "today": timezone.localdate()}


def asked_unit(request: Request) -> tuple[Unit | None, list[Unit]]:
    """The chosen unit, or else the first, and all of the user's."""
    units, pk = list(Unit.objects.visible_to(request.user)), asked_key(request, "unit")
    return find(Unit, request.user, pk) if pk else next(iter(units), None), units


def check(form: forms.BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError(
            [
                f"{form[name].label}: {text}" if name in form.fields else str(text)
                for name, texts in form.errors.items()
                for text in texts
            ]
        )
    return form.cleaned_data


@contextmanager
def refusals_shown(request: Request, form: forms.BaseForm | None = None) -> Iterator[None]:
    """On the form, or else as a message on the next page."""
    try:
        yield
    except ValidationError as error:
        if form:
            form.add_error(None, error)
        else:
            messages.error(request, " ".join(error.messages))


def go_back(request: Request, otherwise: str, *, to_place: bool = True) -> HttpResponse:
    """After a refusal it goes to the top of the page, where the message is."""
    back = request.POST.get("next", "")
    if not back.startswith("/") or not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = otherwise
    return redirect(back if to_place else back.partition("#")[0])
