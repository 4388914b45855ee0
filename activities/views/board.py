from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from activities.views.alerts import alarm_context
from activities.ward.board import room_cards
from activities.ward.needs import needs
from monitoring.accounts.access import Request, unattended
from monitoring.facility.models import Room, Unit


@unattended
def board(request: Request) -> HttpResponse:
    context = alarm_context(request, everything=True) | _rooms_context(request)
    return render(request, "ward/board.html", {**context, "is_board": True})


@unattended
def board_rooms(request: Request) -> HttpResponse:
    return render(request, "ward/rooms.html", _rooms_context(request))


def _rooms_context(request: Request) -> dict[str, Any]:
    now, units = timezone.now(), list(Unit.objects.visible_to(request.user))
    # A wall board whose unit has gone shows the rest, rather than an error.
    unit = next((each for each in units if str(each.pk) == request.GET.get("unit")), None)
    cards = room_cards(Room.objects.filter(unit__in=[unit] if unit else units), now)
    groups = needs(cards, request.user, now, named=not request.idle)
    return {"units": units, "unit": unit, "cards": list(cards.values()), "needs": groups}
