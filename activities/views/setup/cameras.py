"""A camera's page, its source, and the test of that source."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.db.models import Max, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from activities.services.footage import reanalyse
from activities.services.footage.stream import test_connection
from activities.setup.footage import frames_of, kept_recordings
from activities.setup.forms import ReanalysisForm
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.models import Role
from monitoring.facility.drawings import drawn, newest_setup
from monitoring.facility.forms.home import CameraForm
from monitoring.facility.models import ActivityType, Camera, ObjectTemplate, Room
from monitoring.facility.privacy import mark_changed
from monitoring.facility.shapes import shapes_of
from monitoring.facility.views.pages import delete_page, form_page, note_saved, posted


@requires(Role.SUPERVISOR)
def camera_page(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    setup = newest_setup(camera)
    scene, shapes = drawn(setup), shapes_of(camera, setup)
    kinds = dict(ActivityType.objects.values_list("name", "label"))
    things = dict(ObjectTemplate.objects.values_list("name", "label"))
    page = {
        "camera": camera,
        "setup": setup,
        "shapes": shapes,
        "learned": [shape for shape in shapes if shape.learned and shape.kind != "walk"],
        "floor": next((shape for shape in shapes if shape.learned and shape.kind == "walk"), None),
        "unconfirmed": any(not shape.confirmed for shape in shapes),
        "rejected": camera.zones.filter(rejected=True).count(),
        "frames": frames_of(camera),
        "rules": [
            (kinds.get(rule.name, rule.name), [things.get(one, one) for one in rule.objects], rule)
            for rule in scene.activities
        ],
        "reanalysis": _reanalysis_form(request, camera),
    }
    return render(request, "setup/camera.html", page)


@requires(Role.SUPERVISOR)
def reanalyse_camera(request: Request, pk: int) -> HttpResponse:
    camera, back = find(Camera, request.user, pk), reverse("camera", args=[pk])
    form = _reanalysis_form(request, camera)
    if not form.is_valid():
        return form_page(request, form, f"Analyse {camera} again", back, submit="Analyse again")
    data = form.cleaned_data
    if reanalyse(camera, data["start"], data["end"], data["setup"], request.user):
        messages.success(request, "The footage is being analysed again. Corrections by staff stay.")
    else:
        messages.warning(request, "No footage of that period is kept, so nothing was changed.")
    return redirect(back)


@sensitive_post_parameters()
@requires(Role.ADMIN)
def add_camera(request: Request, pk: int) -> HttpResponse:
    room = find(Room, request.user, pk)
    camera = Camera(room=room)
    if count := room.cameras.count():
        camera.name = f"Camera {count + 1}"
    return _camera_form(
        request, camera, f"Add a camera to {room}", reverse("room-setup", args=[pk])
    )


@sensitive_post_parameters()
@requires(Role.ADMIN)
def edit_camera(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    return _camera_form(request, camera, f"Change {camera}", reverse("camera", args=[pk]))


@requires(Role.ADMIN)
def delete_camera(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    back, then = reverse("camera", args=[pk]), reverse("room-setup", args=[camera.room_id])
    in_use = "It has recordings. Untick “In use” instead."
    return delete_page(request, camera, str(camera), back=back, then=then, in_use=in_use)


@requires(Role.ADMIN)
@require_POST
def test_camera(request: Request, pk: int) -> HttpResponse:
    if problem := test_connection(find(Camera, request.user, pk)):
        messages.error(request, f"The connection test failed. {problem}")
    else:
        messages.success(request, "The connection works.")
    return redirect("camera", pk)


@transaction.atomic
def _camera_form(request: Request, camera: Camera, title: str, back: str) -> HttpResponse:
    form = CameraForm(posted(request), instance=camera)
    if not form.is_valid():
        delete = camera.pk and reverse("camera-delete", args=[camera.pk])
        return form_page(request, form, title, back, delete=delete)
    if {"source", "folder", "address", "stream_user", "stream_password"} & {*form.changed_data}:
        camera.problem = ""
    form.save()
    if "table_bed" in form.changed_data:
        mark_changed(camera.room_id)
    note_saved(request, form, str(camera), camera.room.unit_id)
    return redirect("camera", camera.pk)


def _reanalysis_form(request: Request, camera: Camera) -> ReanalysisForm:
    kept = kept_recordings().filter(camera=camera).aggregate(first=Min("start"), last=Max("end"))
    period = {"start": kept["first"], "end": kept["last"] and kept["last"] + timedelta(minutes=1)}
    return ReanalysisForm(camera, posted(request), initial=period)
