"""Receiving videos. The page sends one a request, and shows a plain-text reply as the cause."""

from django.forms import Form
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from activities.footage.forms import UploadForm, VideoForm
from activities.models import Recording
from activities.retention.expiry import delete_trial
from activities.services.footage.intake import take_upload
from activities.services.footage.trials import start_trial
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Camera

SHOWN_FILES = 100


@requires(Role.SUPERVISOR)
def upload(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    if request.method != "POST":
        return render(request, "footage/upload.html", {"camera": camera, "form": UploadForm()})
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refusal(form)
    recording = take_upload(camera, *form.video, request.user, form.cleaned_data["start"])
    return JsonResponse({"id": recording.pk, "repeat": recording.is_repeat})


@requires(Role.SUPERVISOR)
def uploaded(request: Request, pk: int) -> HttpResponse:
    keys = [key[:18] for key in request.GET.getlist("sent")[-SHOWN_FILES:] if key.isdecimal()]
    sent = Recording.objects.filter(camera=find(Camera, request.user, pk), pk__in=keys)
    rows = sent.select_related("camera__room").order_by("-pk")
    return render(request, "footage/table.html", {"recordings": rows})


def try_video(request: Request) -> HttpResponse:
    if request.method != "POST":
        trials = request.user.trials.defer("findings").order_by("-pk")
        return render(request, "footage/try.html", {"trials": trials})
    form = VideoForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refusal(form)
    trial = start_trial(request.user, *form.video)
    return JsonResponse({"next": reverse("trial", args=[trial.pk])})


@require_POST
def remove_trial(request: Request, pk: int) -> HttpResponse:
    delete_trial(get_object_or_404(request.user.trials, pk=pk), by_owner=True)
    return redirect("try-video")


def _refusal(form: Form) -> HttpResponse:
    causes = " ".join(str(error) for errors in form.errors.values() for error in errors)
    return HttpResponse(causes, content_type="text/plain; charset=utf-8", status=400)
