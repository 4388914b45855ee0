from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from monitoring.facility.models import Home

Handler = Callable[[HttpRequest], HttpResponse]


def home_time(get_response: Handler) -> Handler:
    """Show and read every time on the home's clock."""

    def handle(request: HttpRequest) -> HttpResponse:
        request.home = home = Home.get()  # type: ignore[attr-defined]
        with timezone.override(home.zone):
            return get_response(request)

    return handle
