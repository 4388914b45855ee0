from django.http import HttpResponse
from django.shortcuts import render

from activities.setup.checklists import home_steps, room_checklists
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Home, Room


@requires(Role.ADMIN)
def home_checklist(request: Request) -> HttpResponse:
    rooms = Room.objects.visible_to(request.user).select_related("unit")
    checklists = room_checklists(sorted(rooms, key=lambda room: room.unit.name))
    steps = home_steps(Home.get(), bool(checklists))
    page = {"steps": steps, "next": next((step for step in steps if not step.done), None)}
    return render(request, "setup/home.html", {"checklists": checklists, **page})


@requires(Role.ADMIN)
def room_checklist(request: Request, pk: int) -> HttpResponse:
    room = find(Room, request.user, pk)
    return render(request, "setup/room.html", {"room": room, "list": room_checklists([room])[0]})
