"""Pictures, strips and playback. The vision libraries load with the first of them."""

from datetime import datetime, timedelta

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from activities.pictures import clear_viewing
from activities.services.footage import pieces
from activities.views.queries import PictureQuery, StripQuery
from monitoring.accounts import log
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Camera
from monitoring.formatting import moment

CLIP = timedelta(seconds=20)
_PICTURE_PX = 960
_STRIP_HEIGHTS = {"room": 144, "table": 96}


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label="Why do you need to see it unmasked?", max_length=500, widget=forms.Textarea
    )


@require_safe
def picture(request: Request, pk: int) -> HttpResponse:
    from activities.pictures import frames
    from vision.pictures import captions, encoding

    camera, query = find(Camera, request.user, pk), PictureQuery.read(request)
    when, width, still = (
        query["at"] or frames.latest_moment(camera),
        query["width"] or _PICTURE_PX,
        None,
    )
    if when:
        clear = query["clear"] and clear_viewing.may_view_clear(request, camera, when)
        still = frames.still(camera, when, width, clear, query["edges"])
    if still is None:
        if not query["slate"]:
            raise Http404("There is no picture of that time.")
        still = captions.slate((width, width * 9 // 16), "No picture")
    return HttpResponse(encoding.jpeg(still), content_type="image/jpeg")


@require_safe
def strip(request: Request, pk: int) -> HttpResponse:
    from activities.pictures import strips
    from vision.pictures import encoding

    camera, query = find(Camera, request.user, pk), StripQuery.read(request)
    size = (query["width"], _STRIP_HEIGHTS[query["view"]])
    drawn = strips.strip(camera, query["start"], query["end"], size, query["view"] == "table")
    return HttpResponse(encoding.png(drawn), content_type="image/png")


@require_safe
def clip(request: Request, pk: int) -> HttpResponse:
    from activities.pictures import playback

    camera, start, wants_clear = _asked(request, pk)
    clear = wants_clear and clear_viewing.may_view_clear(request, camera, start, start + CLIP)
    video = playback.clip(camera, start, start + CLIP, clear)
    if not video:
        raise Http404("There is no footage of that time.")
    summary = f"Playback of {camera}, {moment(start)}{', unmasked' if clear else ''}"
    log.record(request.user, log.Action.VIEW, summary, unit_id=camera.room.unit_id)
    masking = {"X-Masked": "no" if clear else "yes"}
    return HttpResponse(video, content_type="video/mp4", headers=masking)


@require_safe
def playback(request: Request, pk: int) -> HttpResponse:
    camera, start, wants_clear = _asked(request, pk)
    end = start + CLIP
    has_footage = bool(pieces.between(camera, start, end))
    context = {
        "camera": camera,
        "cameras": camera.room.cameras.all(),
        "at": start,
        "clip_seconds": CLIP.seconds,
        "steps": [(seconds, start + timedelta(seconds=seconds)) for seconds in (-60, -10, 10, 60)],
        "has_footage": has_footage,
        "next_footage": None if has_footage else pieces.first_after(camera, start),
        "clear": wants_clear and clear_viewing.may_view_clear(request, camera, start, end),
        "obstacle": clear_viewing.obstacle(request.user, camera, start, end),
    }
    return render(request, "timeline/playback.html", context)


@requires(Role.SUPERVISOR)
def ask_clear(request: Request, pk: int) -> HttpResponse:
    """Takes a reason, then leads to playback or to the page named by `next`."""
    camera, start, _ = _asked(request, pk)
    masked = f"{reverse('playback', args=[pk])}?at={start.timestamp():.2f}"
    back = request.GET.get("next", "")
    back = back if url_has_allowed_host_and_scheme(back, allowed_hosts=None) else ""
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if obstacle := clear_viewing.obstacle(
            request.user, camera, start, start + timedelta(seconds=1)
        ):
            form.add_error(None, obstacle)
        else:
            clear_viewing.grant(request, camera, start, form.cleaned_data["reason"])
            return redirect(back or f"{masked}&clear=1")
    context = {
        "title": "View unmasked",
        "intro": f"{camera}, around {moment(start)}. Your name and your reason go in the log.",
        "form": form,
        "submit": "View unmasked",
        "back": back or masked,
    }
    return render(request, "form.html", context)


def _asked(request: Request, pk: int) -> tuple[Camera, datetime, bool]:
    camera = find(Camera.objects.select_related("room"), request.user, pk)
    query = PictureQuery.read(request)
    if not (when := query["at"]):
        from activities.pictures import frames

        when = (frames.latest_moment(camera) or timezone.now()) - CLIP / 2
    return camera, when, query["clear"]
