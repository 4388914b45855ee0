"""Timelines, and an activity's page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from activities import timeline as timelines
from activities.models import Event
from activities.timeline.evidence import Evidence
from activities.timeline.zoom import Zoom
from activities.views.queries import TimelineQuery
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.access import Request, find
from monitoring.facility.models import Resident, Room, Stay
from monitoring.formatting import moment


def room_timeline(request: Request, pk: int) -> HttpResponse:
    room, zoom = find(Room.objects.select_related("unit"), request.user, pk), _zoom(request)
    log.record(
        request.user, log.Action.VIEW, f"Timeline of {room}, {zoom.day}", unit_id=room.unit_id
    )
    context = {
        "room": room,
        "stays": Stay.objects.during(*zoom.span).filter(room=room).select_related("resident"),
        "cameras": room.cameras.filter(active=True),
    }
    build = partial(timelines.room_timeline, room)
    return render(
        request, "timeline/room.html", context | _shown(request, zoom, build, room.events.all())
    )


def resident_timeline(request: Request, pk: int) -> HttpResponse:
    user, zoom = request.user, _zoom(request)
    resident = find(Resident, user, pk)
    stays = Stay.objects.visible_to(user).select_related("room")
    own = list(stays.during(*zoom.span).filter(resident=resident))
    unit_id = own[-1].room.unit_id if own else None
    log.record(user, log.Action.VIEW, f"Timeline of {resident}, {zoom.day}", unit_id=unit_id)
    sharing = (
        stays.during(*zoom.span)
        .filter(room__in=[stay.room for stay in own])
        .exclude(resident=resident)
    )
    context = {"resident": resident, "stays": own, "is_shared": sharing.exists()}
    build = partial(timelines.resident_timeline, resident, user)
    events = Event.objects.visible_to(user).filter(resident=resident)
    return render(request, "timeline/resident.html", context | _shown(request, zoom, build, events))


def activity(request: Request, pk: int) -> HttpResponse:
    event = find(
        Event.objects.select_related("room", "resident", "activity_type"), request.user, pk
    )
    if event.get_absolute_url() != request.path:
        return redirect(event)
    summary = f"{event.title}, {event.room}, {moment(event.start)}"
    log.record(request.user, log.Action.VIEW, summary, unit_id=event.room.unit_id)
    evidence = Evidence(event)
    context = {"event": event, "evidence": evidence, "keyframes": evidence.keyframes()}
    return render(request, "timeline/activity.html", context | evidence.describe())


def _zoom(request: Request) -> Zoom:
    query = TimelineQuery.read(request)
    if query["at"]:
        return Zoom(query["zoom"] or "hour", query["at"])
    return Zoom(
        query["zoom"] or "day", spans.local_time(query["date"]) if query["date"] else timezone.now()
    )


def _shown(
    request: Request, zoom: Zoom, build: Callable[..., timelines.Timeline], events: QuerySet[Event]
) -> dict[str, object]:
    timeline, nearest = build(*zoom.span), None
    gaps = timeline.gaps
    if timeline.is_empty:
        earlier = events.filter(end__lt=zoom.span[0]).order_by("end").last()
        nearest = earlier or events.filter(end__gte=zoom.span[1]).order_by("end").first()
    elif zoom.level == "day" and "at" not in request.GET:
        known = timeline.seen + [(event.start, event.end) for event in timeline.events]
        if known:
            # The last event is somewhere worth zooming to.
            zoom = replace(zoom, focus=max(known[-1][0], zoom.span[0]))
        if known and "zoom" not in request.GET and (zoom := zoom.fit(known)).fitted:
            timeline = build(*zoom.span)
    return {"zoom": zoom, "timeline": timeline, "gaps": gaps, "nearest": nearest}
