from typing import Any

from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import timezone

from activities.views.alerts import alarm_context
from activities.ward.board import needs_of, rooms_of
from activities.ward.glances import TOKEN_GAP
from monitoring.accounts.access import Request, unattended
from monitoring.facility.models import Unit


@unattended
def board(request: Request) -> HttpResponse:
    context = alarm_context(request, everything=True)
    return _render_rooms(request, "ward/board.html", {**context, "is_board": True})


@unattended
def board_rooms(request: Request) -> HttpResponse:
    return _render_rooms(request, "ward/rooms.html", {})


def _render_rooms(request: Request, template: str, context: dict[str, Any]) -> HttpResponse:
    units = list(Unit.objects.visible_to(request.user))
    # A wall board whose unit has gone shows the rest, rather than an error.
    unit = next((each for each in units if str(each.pk) == request.GET.get("unit")), None)
    rooms = rooms_of([unit] if unit else units, timezone.now())
    named = not request.idle
    needs = needs_of(rooms, request.user, named=named)
    context |= {"units": units, "unit": unit, "cards": list(rooms.values()), "needs": needs}
    page = render_to_string(template, {**context, "named": named}, request)
    # With its quotes, which nothing that a user typed can have once it is escaped.
    return HttpResponse(page.replace(f'value="{TOKEN_GAP}"', f'value="{get_token(request)}"'))
