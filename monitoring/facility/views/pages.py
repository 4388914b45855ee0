"""The two kinds of page that most of the set-up is made of: one form, and "really delete?"."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import models, transaction
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render

from monitoring.accounts.access import Request
from monitoring.accounts.log import Action, record


def posted(request: Request) -> Any:
    return request.POST if request.method == "POST" else None


def form_page(request: Request, form: BaseForm, title: str, back: str, **more: Any) -> HttpResponse:
    page = {"form": form, "title": title, "back": back, **more}
    return render(request, more.get("template", "facility/form.html"), page)


def note_saved(request: Request, form: BaseForm, what: str, unit_id: int | None = None) -> None:
    """Logs which fields changed, but not their values: some are secrets."""
    fields = ", ".join(str(form[name].label).lower() for name in form.changed_data)
    if fields:
        record(request.user, Action.CHANGE, f"Saved {what} ({fields})", unit_id=unit_id)
    messages.success(request, f"Saved {what}.")


def delete_page(
    request: Request,
    row: models.Model,
    what: str,
    *,
    back: str,
    then: str,
    in_use: str = "Records refer to it.",
    delete: Callable[[], Any] | None = None,
) -> HttpResponse:
    if request.method != "POST":
        return render(request, "facility/delete.html", {"what": what, "back": back})
    try:
        with transaction.atomic():
            (delete or row.delete)()
            record(request.user, Action.DELETE, f"Deleted {what}")
    except models.ProtectedError:
        messages.error(request, f"Cannot delete {what}. {in_use}")
        return redirect(back)
    messages.success(request, f"Deleted {what}.")
    return redirect(then)
