"""A camera's set-up as a scene file with its pictures.

An import reads only the bytes that it is handed: no name in it is ever opened on the disk.
"""

import unicodedata
import zipfile
import zlib
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User
from monitoring.facility import catalogue
from monitoring.facility.drawings import NOT_DRAWN, drawn, newest_setup, redraw
from monitoring.facility.models import Camera, CameraSetup
from monitoring.facility.photos import read_photo
from monitoring.facility.scenes import build_scene, home_rules
from vision.errors import BadScene
from vision.scene import ActivityRule, EnrolledObject, Scene, parse_scene

SCENE_NAME = "scene.json"
SUFFIXES = (".json", ".jpg", ".jpeg", ".png", ".webp", ".bmp")
MAX_FILES = 1000
MAX_TOTAL_BYTES = 200_000_000


def import_scene(camera: Camera, files: dict[str, bytes], user: User | None) -> CameraSetup:
    """All or nothing. Raises BadScene, which names the cause."""
    by_path = {_path(name): content for name, content in files.items() if belongs(name)}
    where = _find_scene(list(by_path))
    scene = parse_scene(by_path[where])
    if b"\\u0000" in by_path[where]:  # PostgreSQL cannot store it.
        raise BadScene("The scene holds a NUL character.")
    if sum(len(thing.pictures) for thing in scene.objects) > MAX_FILES:
        raise BadScene(f"A scene may name {MAX_FILES} pictures at most.")
    try:
        pictures = {
            thing.name: [
                read_photo(str(name), _find_picture(str(name), where.parent, by_path, scene))
                for name in thing.pictures
            ]
            for thing in scene.objects
        }
        with transaction.atomic():
            templates = {name: catalogue.template_named(name) for name in pictures}
            for name, template in templates.items():
                catalogue.unseen_pictures(template, pictures[name])  # Refuse before any is written.
            setup = _adopt(camera, scene, user)
            for name, template in templates.items():
                if count := catalogue.add_pictures(template, pictures[name]):
                    record(user, Action.CHANGE, f"Imported {count} pictures of {template}")
            return setup
    except ValidationError as error:
        raise BadScene(" ".join(error.messages)) from error


def export_scene(camera: Camera) -> bytes:
    """A zip that, unpacked, suits `wardlight analyse --scene scene.json`."""
    scene = build_scene(camera, newest_setup(camera), timezone.now())
    content, objects = BytesIO(), []
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for thing in scene.objects:
            names = [Path("objects", picture.name) for picture in thing.pictures]
            for picture, name in zip(thing.pictures, names, strict=True):
                archive.write(picture, name, zipfile.ZIP_STORED)
            objects.append(EnrolledObject(name=thing.name, pictures=names))
        portable = scene.model_copy(update={"objects": objects})
        archive.writestr(SCENE_NAME, portable.model_dump_json(indent=1, exclude_none=True))
    return content.getvalue()


def unzip(file: IO[bytes]) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if belongs(member.filename)]
            check_sizes([member.file_size for member in members])
            packings = {member.compress_type for member in members}
            if packings - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise NotImplementedError  # The others cannot be unpacked in bounded memory.
            return {one.filename: archive.open(one).read(one.file_size + 1) for one in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise BadScene("The zip is damaged, has a password, or is of an unusual kind.") from error


def check_sizes(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_TOTAL_BYTES:
        limit = f"{MAX_FILES} files and {MAX_TOTAL_BYTES // 1_000_000} MB"
        raise BadScene(f"A scene with its pictures may be {limit} at most.")


def belongs(name: str) -> bool:
    """Not so a video that shares the folder, or the hidden files that macOS adds to a zip."""
    path = _path(name)
    return path.suffix in SUFFIXES and not path.name.startswith("._")


def _adopt(camera: Camera, scene: Scene, user: User | None) -> CameraSetup:
    for rule in scene.activities:
        catalogue.adopt_rule(rule)
    shared = [_comparable(rule) for rule in home_rules()]
    parts = {name: value for name, value in scene if name not in NOT_DRAWN}
    parts["activities"] = [rule for rule in scene.activities if _comparable(rule) not in shared]
    # Masks are taken off only by hand, in the editor.
    masks = drawn(newest_setup(camera)).privacy_masks
    parts["privacy_masks"] = masks + [mask for mask in scene.privacy_masks if mask not in masks]
    if scene.timezone:
        camera.clock_zone = scene.timezone.key
        camera.save(update_fields=["clock_zone"])
    return redraw(camera, user, "Imported a scene file", **parts)


def _comparable(rule: ActivityRule) -> ActivityRule:
    return rule.model_copy(update={"objects": sorted(rule.objects)})


def _path(name: str) -> PurePosixPath:
    """One spelling for a name from Windows, macOS or Linux."""
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/").casefold())


def _find_scene(paths: list[PurePosixPath]) -> PurePosixPath:
    candidates = [path for path in paths if path.suffix == ".json"]
    found = [path for path in candidates if path.name == SCENE_NAME] or candidates
    if not found:
        raise BadScene(f"There is no {SCENE_NAME} among these files.")
    if len(found) > 1:
        raise BadScene(f"Both {found[0]} and {found[1]} could be the scene. Send only one.")
    return found[0]


def _find_picture(
    name: str, folder: PurePosixPath, files: dict[PurePosixPath, bytes], scene: Scene
) -> bytes:
    path = _path(name)
    if PureWindowsPath(name).anchor or ".." in path.parts:
        raise BadScene(f"The scene names {name}, which lies outside its own folder.")
    if folder / path in files:
        return files[folder / path]
    # Pictures that are chosen one by one arrive without their folders.
    named = {_path(str(picture)) for thing in scene.objects for picture in thing.pictures}
    if sum(other.name == path.name for other in named) == 1 and _path(path.name) in files:
        return files[_path(path.name)]
    raise BadScene(f"The scene names the picture {name}, which was not sent with it.")
