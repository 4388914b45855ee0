from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from activities.footage.status import status_of
from monitoring.accounts.access import Request
from monitoring.facility.models import Camera


def status(request: Request) -> HttpResponse:
    found = status_of(Camera.objects.visible_to(request.user))
    return render(request, "footage/status.html", {"status": found})


@login_not_required
def health(request: Request) -> HttpResponse:
    """A stranger, such as an uptime monitor, learns only whether Wardlight can do its job."""
    if request.user.is_authenticated:
        found = status_of(Camera.objects.visible_to(request.user))
        facts = found.as_json()
    else:
        found = status_of(Camera.objects.none())
        facts = {"healthy": found.is_healthy}
    return JsonResponse(facts, status=200 if found.is_healthy else 503)
