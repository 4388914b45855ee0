from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from monitoring.accounts.access import Request, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role, User
from monitoring.facility.forms.users import UserForm
from monitoring.facility.views.pages import form_page, note_saved, posted


@requires(Role.ADMIN)
def user_list(request: Request) -> HttpResponse:
    lockouts = AccessAttempt.objects.filter(
        failures_since_start__gte=settings.AXES_FAILURE_LIMIT,
        attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME,
    )
    page = {
        "people": User.objects.order_by("-is_active", "username").prefetch_related("units"),
        "locked": set(lockouts.values_list("username", flat=True)),
    }
    return render(request, "facility/users.html", page)


@sensitive_post_parameters()
@requires(Role.ADMIN)
@transaction.atomic
def edit_user(request: Request, pk: int | None = None) -> HttpResponse:
    person = None if pk is None else get_object_or_404(User, pk=pk)
    title = f"Change {person}" if person else "Add a user"
    form = UserForm(posted(request), instance=person)
    if not form.is_valid():
        return form_page(request, form, title, reverse("users"))
    person = form.save()
    units = "all units" if person.is_admin else ", ".join(map(str, person.units.all())) or "no unit"
    note_saved(request, form, f"{person}, {person.get_role_display().lower()} for {units}")
    if form.cleaned_data["new_password"]:
        reset(username=person.username)
    if person == request.user:
        update_session_auth_hash(request, person)
        return redirect("users" if person.is_admin else "board")
    return redirect("users")


@requires(Role.ADMIN)
@require_POST
def unlock_user(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    reset(username=person.username)
    record(request.user, Action.CHANGE, f"Unlocked {person}")
    messages.success(request, f"{person} can sign in again.")
    return redirect("users")
