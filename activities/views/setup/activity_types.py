from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import ProtectedError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from activities.setup.estimates import estimate_for
from monitoring.accounts.access import Request, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.facility.drawings import newest_part
from monitoring.facility.forms.catalogue import ALWAYS_PRIVATE, ActivityTypeForm
from monitoring.facility.models import ActivityType, Camera
from monitoring.facility.views.pages import delete_page, form_page, note_saved, posted
from monitoring.formatting import duration


@requires(Role.ADMIN)
def type_list(request: Request) -> HttpResponse:
    kinds = ActivityType.objects.prefetch_related("templates__pictures")
    return render(request, "setup/activity_types.html", {"kinds": kinds})


@requires(Role.ADMIN)
def edit_type(request: Request, pk: int | None = None) -> HttpResponse:
    kind = ActivityType() if pk is None else get_object_or_404(ActivityType, pk=pk)
    title = kind.label or "Add an activity type"
    form = ActivityTypeForm(posted(request), instance=kind)
    if form.is_valid():
        with transaction.atomic():
            note_saved(request, form, f"the activity type {form.save()}")
        return redirect("activity-types")
    more: dict[str, object] = {"template": "setup/activity_type.html"}
    if kind.pk:
        more |= {"estimate": estimate_for(kind), "cameras": _with_own_rule(kind)}
    if kind.pk and kind.name != ALWAYS_PRIVATE:
        more["delete"] = reverse("activity-type-delete", args=[pk])
    return form_page(request, form, title, reverse("activity-types"), **more)


@requires(Role.ADMIN)
@require_POST
def use_estimate(request: Request, pk: int) -> HttpResponse:
    kind = get_object_or_404(ActivityType, pk=pk)
    if estimate := estimate_for(kind):
        ActivityType.objects.filter(pk=pk).update(timeout_seconds=estimate.seconds)
        summary = f"Set the timeout of {kind} to the estimate, {duration(estimate.seconds)}"
        record(request.user, Action.CHANGE, summary)
        messages.success(request, f"{summary}.")
    return redirect("activity-type", pk)


@requires(Role.ADMIN)
def delete_type(request: Request, pk: int) -> HttpResponse:
    kind, back = get_object_or_404(ActivityType, pk=pk), reverse("activity-types")
    if kind.name == ALWAYS_PRIVATE:
        raise PermissionDenied("Hygiene stays, because recognising it is what keeps it masked.")

    def delete() -> None:
        if cameras := _with_own_rule(kind):
            raise ProtectedError("", set(cameras))
        kind.delete()

    in_use = "Records, care plans or a camera’s own rules refer to it."
    what = f"the activity type {kind}"
    return delete_page(request, kind, what, back=back, then=back, in_use=in_use, delete=delete)


def _with_own_rule(kind: ActivityType) -> list[Camera]:
    cameras = Camera.objects.annotate(rules=newest_part("activities"))
    return [
        camera
        for camera in cameras.select_related("room")
        if any(rule["name"] == kind.name for rule in camera.rules or ())
    ]
