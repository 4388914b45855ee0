from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from monitoring.accounts import idle
from monitoring.accounts.access import Request, unattended
from monitoring.accounts.log import Action, record


@unattended
@require_http_methods(["GET", "POST"])
def time_left(request: Request) -> HttpResponse:
    """An open page posts here when someone touches it, and asks before it locks itself."""
    left = idle.seconds_left(request)
    if not left or request.method == "GET":
        return JsonResponse({"seconds": left})
    response = JsonResponse({"seconds": settings.IDLE_SECONDS})
    idle.note_activity(request, response)
    return response


@sensitive_post_parameters()
def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        record(request.user, Action.CHANGE, "Changed their own password")
        messages.success(request, "Your password is changed. Your other devices are signed out.")
        return redirect("board")
    page = {"title": "Change your password", "form": form, "back": reverse("board")}
    return render(request, "form.html", page)
