"""Object templates: their photos, boxes dragged on frames, and “Try it”."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, ProtectedError
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from activities.models import ObjectTrial
from activities.services.object_crops import crop_object
from activities.services.object_trials import start_trial
from activities.setup import sightings
from activities.setup.footage import frames_of, kept_recordings
from activities.setup.forms import CropForm, ObjectTrialForm
from monitoring import spans
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.facility import catalogue
from monitoring.facility.drawings import newest_part, newest_setup
from monitoring.facility.forms.catalogue import ObjectForm
from monitoring.facility.models import Camera, ObjectPicture, ObjectTemplate
from monitoring.facility.shapes import shapes_of
from monitoring.facility.views.pages import delete_page, note_saved, posted


@requires(Role.ADMIN)
def object_list(request: Request) -> HttpResponse:
    templates = ObjectTemplate.objects.prefetch_related("pictures", "activitytype_set")
    return render(request, "setup/objects.html", {"templates": templates})


@requires(Role.ADMIN)
def edit_object(request: Request, pk: int | None = None) -> HttpResponse:
    template = None if pk is None else get_object_or_404(ObjectTemplate, pk=pk)
    title = template.label if template else "Add an object"
    form = ObjectForm(posted(request), request.FILES or None, instance=template)
    if form.is_valid():
        with transaction.atomic():
            template = form.save()
            catalogue.add_pictures(template, form.cleaned_data["photos"])
            note_saved(request, form, f"the object {template}")
        return redirect("object", template.pk)
    page = {"title": title, "template": template, "form": form, "cameras": _with_footage()}
    return render(request, "setup/object.html", page)


@requires(Role.ADMIN)
def delete_object(request: Request, pk: int) -> HttpResponse:
    template = get_object_or_404(ObjectTemplate, pk=pk)

    def delete() -> None:
        if kinds := template.activitytype_set.all():
            raise ProtectedError("", set(kinds))
        catalogue.remove_pictures(template.pictures.all())
        template.delete()

    return delete_page(
        request,
        template,
        f"the object {template}",
        back=reverse("object", args=[pk]),
        then=reverse("objects"),
        in_use="Untick it in the activity types that use it first.",
        delete=delete,
    )


@requires(Role.ADMIN)
def object_picture(request: Request, pk: int) -> FileResponse:
    try:
        return FileResponse(get_object_or_404(ObjectPicture, pk=pk).file.open())
    except FileNotFoundError:
        raise Http404 from None


@requires(Role.ADMIN)
@require_POST
@transaction.atomic
def remove_picture(request: Request, pk: int) -> HttpResponse:
    picture = get_object_or_404(ObjectPicture, pk=pk)
    catalogue.remove_pictures([picture])
    record(request.user, Action.DELETE, f"Deleted a picture of {picture.template}")
    return redirect("object", picture.template_id)


@requires(Role.ADMIN)
def drag_box(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    form = CropForm(posted(request), initial=request.GET.dict())
    if form.is_valid():
        data = form.cleaned_data
        try:
            picture = crop_object(request, camera, spans.at(data["at"]), data["box"])
            catalogue.add_pictures(data["template"], [picture])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Added a picture of {data['template']}.")
            return redirect(f"{request.path}?template={data['template'].pk}&at={data['at']}")
    frames = frames_of(camera, form["at"].value())
    page = {
        "camera": camera,
        "form": form,
        "frames": frames,
        "template": _chosen(ObjectTemplate.objects.all(), form["template"].value()),
        "shapes": [one for one in shapes_of(camera, newest_setup(camera)) if one.kind == "table"],
        "sightings": sightings.stored(camera, frames) if frames else [],
    }
    return render(request, "setup/crop.html", page)


@requires(Role.ADMIN)
def try_objects(request: Request) -> HttpResponse:
    trial = ObjectTrial.objects.filter(owner=request.user).first()
    page: dict[str, Any] = {"trial": trial, **(sightings.of_trial(trial) if trial else {})}
    if request.htmx and request.method == "GET":
        return render(request, "setup/trial_result.html", page)
    cameras = _with_footage().annotate(table=newest_part("table"))
    camera = _chosen(cameras, request.GET.get("camera", trial and trial.camera_id))
    camera = camera or cameras.first()
    form = ObjectTrialForm(posted(request), camera=camera)
    if form.is_valid():
        offset = timedelta(minutes=form.cleaned_data["minutes_in"])
        start_trial(form.cleaned_data["recording"], offset, request.user)
        return redirect("objects-try")
    page |= {"form": form, "cameras": cameras, "camera": camera}
    return render(request, "setup/try.html", page)


def _with_footage() -> Any:
    footage = kept_recordings().filter(camera=OuterRef("pk"))
    return Camera.objects.filter(Exists(footage)).select_related("room")


def _chosen(rows: Any, pk: Any) -> Any:
    with suppress(ValueError):
        return rows.filter(pk=pk).first()
