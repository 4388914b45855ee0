"""The result of "Try a video"."""

import math
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from pydantic import TypeAdapter

from activities.models import Coverage, Trial
from activities.models.recordings import PENDING
from activities.timeline.axis import Axis, Bar, Lane, offset_label
from activities.timeline.lanes import POSTURES, spell_lanes
from activities.views.pictures import CLIP
from activities.views.queries import TrialQuery
from monitoring.accounts.access import Request
from monitoring.spans import at
from vision.errors import UnreadableVideo
from vision.findings import Findings, Spell

_STILLS = 12
_FINDINGS = TypeAdapter(Findings)


@require_safe
def result(request: Request, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, owner=request.user, pk=pk)
    context: dict[str, object] = {"trial": trial, "is_pending": trial.status in PENDING}
    if request.htmx and trial.status not in PENDING:
        return HttpResponse(headers={"HX-Refresh": "true"})
    if trial.findings is not None:
        findings = _FINDINGS.validate_python(trial.findings)
        axis = Axis(at(0), at(max(trial.seconds, 1)))
        context |= {
            "findings": findings,
            "chart": {"axis": axis, "lanes": _lanes(axis, findings)},
            "ticks": axis.ticks(from_zero=True),
            "falls": [(offset_label(fall.start), fall.end - fall.start) for fall in findings.falls],
            "most_people": max((len(glimpse.figures) for glimpse in findings.glimpses), default=0),
            "camera_moves": any(gap.reason == "moved" for gap in findings.gaps),
            "stills": [(f"{time:.2f}", offset_label(time)) for time in _moments(trial, findings)],
            "at": TrialQuery.read(request)["at"] or 0,
            "clip_seconds": CLIP.seconds,
        }
    return render(request, "timeline/trial.html", context)


@require_safe
def media(request: Request, pk: int, is_clip: bool) -> HttpResponse:
    from activities.pictures import trials

    trial = get_object_or_404(
        Trial.objects.exclude(file=""), owner=request.user, pk=pk, findings__isnull=False
    )
    path, offset = Path(trial.file.path), TrialQuery.read(request)["at"] or 0
    glimpses = _FINDINGS.validate_python({"glimpses": (trial.findings or {})["glimpses"]}).glimpses
    try:
        if not is_clip:
            return HttpResponse(trials.still(path, glimpses, offset), content_type="image/jpeg")
        video = trials.clip(path, glimpses, offset, offset + CLIP.seconds)
    except UnreadableVideo as error:
        raise Http404(str(error)) from error
    if not video:
        raise Http404("The video has ended by then.")
    return HttpResponse(video, content_type="video/mp4")


def _lanes(axis: Axis, findings: Findings) -> list[Lane]:
    def bar(spell: Spell, name: str, style: str) -> Bar:
        x, width = axis.place(at(spell.start), at(spell.end), least=0.6)
        title = f"{name}, {offset_label(spell.start)}–{offset_label(spell.end)}"
        return Bar(x, width, title, style, name, f"?at={max(spell.start - 3, 0):.1f}")

    postures: dict[str, list[tuple[datetime, datetime]]] = defaultdict(list)
    for spell in findings.postures:
        postures[spell.posture].append((at(spell.start), at(spell.end)))
    gaps = tuple(bar(gap, Coverage.State(gap.reason).label, "gap") for gap in findings.gaps)
    return [
        Lane("Falls", "events", bars=tuple(bar(fall, "Fall", "fall") for fall in findings.falls)),
        *spell_lanes(axis, POSTURES, postures),
        *([Lane("Could not see", "gaps", bars=gaps)] if gaps else []),
    ]


def _moments(trial: Trial, findings: Findings) -> list[float]:
    """Each fall first, then moments spread over the times when someone is in view."""
    falls = [math.floor(min(fall.start + 3, fall.end)) for fall in findings.falls][: _STILLS // 2]
    glimpses = findings.glimpses
    ends = [glimpse.time for glimpse in glimpses[1:]] + [trial.seconds]
    peopled = [
        second
        for glimpse, end in zip(glimpses, ends, strict=False)
        if glimpse.figures
        for second in range(math.ceil(glimpse.time), math.ceil(end))
    ]
    times = peopled or [int(trial.seconds * part / 4) for part in range(4)]
    count = _STILLS - len(falls)
    return sorted({*falls, *(times[len(times) * part // count] for part in range(count))})
