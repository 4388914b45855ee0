from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from activities.models import Event, FallReview
from activities.services import corrections
from activities.services.falls import enter_missed_fall, review_fall
from activities.timeline import room_timeline
from activities.ward import falls
from activities.ward.fall_forms import MissedFallForm, ReviewForm
from monitoring.accounts import log
from monitoring.accounts.access import Request, find
from monitoring.facility.views.pages import posted
from monitoring.formatting import moment

PERIODS = ("7", "30", "90")
VIEWS = {"all": "All", "waiting": "Awaiting review", **dict(FallReview.Outcome.choices)}
AFTERWARDS = timedelta(minutes=5)


def fall_list(request: Request) -> HttpResponse:
    days = next((each for each in PERIODS if each == request.GET.get("days")), "30")
    show = next((each for each in VIEWS if each == request.GET.get("show")), "all")
    rows = falls.falls_for(request.user)
    if show == "waiting":
        rows = falls.awaiting_review(rows)
    elif show != "all":
        rows = rows.filter(review__outcome=show)
    now = timezone.now()
    context = {
        "page": Paginator(rows.order_by("-start", "-pk"), 30).get_page(request.GET.get("page")),
        "tally": falls.tally(request.user, now - timedelta(days=int(days)), now),
        "periods": PERIODS,
        "days": days,
        "views": VIEWS,
        "show": show,
    }
    log.record(request.user, log.Action.VIEW, "The fall list")
    return render(request, "ward/falls.html", context)


def fall_page(request: Request, pk: int) -> HttpResponse:
    fall: Event = find(falls.all_falls(), request.user, pk)
    form = ReviewForm(posted(request), fall)
    if form.is_valid():
        if "resident" in form.changed_data:
            corrections.assign(fall, form.cleaned_data["resident"], request.user)
        review_fall(fall, request.user, **form.findings)
        messages.success(request, "The review is saved.")
        return redirect(fall)
    summary = f"{fall.title}, {fall.room}, {moment(fall.start)}"
    log.record(request.user, log.Action.VIEW, summary, unit_id=fall.room.unit_id)
    opening = fall.start - falls.MINUTES_BEFORE
    closing = min(fall.end, fall.start + 2 * falls.MINUTES_BEFORE) + AFTERWARDS
    context = {
        "timeline": room_timeline(fall.room, opening, closing),
        "event": fall,
        "fall": fall,
        "form": form,
        "story": falls.story_of(fall),
        "sighting": fall.detections.first(),
        "play_from": int(fall.start.timestamp()) - 30,
        "alert": fall.alerts.prefetch_related("steps__user", "deliveries__channel").first(),
        "changes": fall.corrections.select_related("author").order_by("pk"),
    }
    return render(request, "ward/fall.html", context)


def add_fall(request: Request) -> HttpResponse:
    form = MissedFallForm(posted(request), request.user)
    if form.is_valid():
        room, start, resident = (form.cleaned_data[name] for name in ("room", "start", "resident"))
        end = start + timedelta(minutes=form.cleaned_data["minutes"] or 0)
        try:
            with transaction.atomic():
                fall = enter_missed_fall(room, start, end, request.user, resident)
                review_fall(fall, request.user, **form.findings)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "The fall is recorded.")
            return redirect(fall)
    context = {
        "title": "Enter a fall that the camera missed",
        "intro": "It goes on the resident’s record, and alerts nobody.",
        "form": form,
        "back": reverse("falls"),
    }
    return render(request, "form.html", context)
