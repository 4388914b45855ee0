"""The editor, learned zones, and scene files."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from activities.setup.footage import frames_of
from activities.setup.forms import SceneForm
from monitoring.accounts.access import Request, find, requires
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import Role
from monitoring.facility import drawings, scene_files
from monitoring.facility.models import Camera, Zone
from monitoring.facility.shapes import LABELS, Shapes, save_shapes, shapes_of
from monitoring.facility.views.pages import form_page, posted
from vision.errors import BadScene


@requires(Role.ADMIN)
def editor(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    setup, error = drawings.newest_setup(camera), ""
    version = str(setup.pk) if setup else ""
    if request.method != "POST":
        text = Shapes.dump_json(shapes_of(camera, setup)).decode()
    elif (text := request.POST.get("shapes", "")) and request.POST.get("version", "") != version:
        error = "Someone changed this set-up while you were drawing. Save again to replace theirs."
    else:
        try:
            saved = save_shapes(camera, text, request.user)
        except ValidationError as fault:
            error = " ".join(fault.messages)
        else:
            return _saved(request, camera, "Saved the drawing.", changed=saved != setup)
    frames = frames_of(camera, request.POST.get("at") or request.GET.get("at"))
    page = {"camera": camera, "frames": frames, "kinds": LABELS, "error": error}
    return render(request, "setup/editor.html", {"shapes": text, "version": version, **page})


@requires(Role.SUPERVISOR)
@require_POST
def settle_zone(request: Request, pk: int, zone_pk: int) -> HttpResponse:
    camera, verdict = find(Camera, request.user, pk), request.POST.get("verdict")
    zone = camera.zones.filter(pk=zone_pk).first()
    if not zone:
        messages.warning(request, "That zone has changed since the page was loaded. Look again.")
    elif verdict == "reject":
        floor = camera.zones.filter(kind=Zone.Kind.WALK, rejected=False)
        for one in floor if zone.kind == Zone.Kind.WALK else [zone]:
            drawings.reject_zone(one, request.user)
        messages.success(request, "Rejected. It will not be learned again.")
    elif verdict in ("bed", "seat", "floor"):
        drawings.confirm_zone(zone, request.user, is_bed=verdict == "bed")
        messages.success(request, "Confirmed. It is now part of the drawing.")
    return redirect("camera", pk)


@requires(Role.ADMIN)
@require_POST
def use_home_rules(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    drawings.redraw(camera, request.user, "Went back to the home’s rules", activities=[])
    return _saved(request, camera, "This camera now follows the home’s rules.")


@requires(Role.ADMIN)
def import_scene(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    form = SceneForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            scene_files.import_scene(camera, form.contents(), request.user)
        except BadScene as error:
            form.add_error(None, str(error))
        else:
            return _saved(request, camera, "Imported the scene.")
    return form_page(
        request,
        form,
        f"Import a scene for {camera}",
        reverse("camera", args=[pk]),
        intro="It replaces the drawing, but keeps the privacy masks. Its objects, and activity "
        "types that are new, are added for the whole home.",
        submit="Import",
        template="setup/scene_import.html",
    )


@requires(Role.ADMIN)
def export_scene(request: Request, pk: int) -> HttpResponse:
    camera = find(Camera, request.user, pk)
    response = HttpResponse(scene_files.export_scene(camera), content_type="application/zip")
    name = f"{slugify(camera)}-scene.zip"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    record(request.user, Action.EXPORT, f"The scene of {camera}", unit_id=camera.room.unit_id)
    return response


def _saved(request: Request, camera: Camera, message: str, changed: bool = True) -> HttpResponse:
    messages.success(request, message)
    return redirect(reverse("camera", args=[camera.pk]) + ("?changed" if changed else ""))
