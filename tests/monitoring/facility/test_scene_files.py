import json
import zipfile
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from PIL import Image

from monitoring.facility.drawings import drawn, newest_setup, redraw
from monitoring.facility.models import ActivityType, Camera, ObjectPicture, ObjectTemplate
from monitoring.facility.photos import read_photo
from monitoring.facility.scene_files import export_scene, import_scene, unzip
from monitoring.facility.scenes import build_scene
from tests.support.photos import photo
from vision.errors import BadScene
from vision.scene import load_scene

SQUARE = [(0.1, 0.1), (0.4, 0.1), (0.4, 0.4), (0.1, 0.4)]
SCENE = {
    "timezone": "Europe/Paris",
    "table": SQUARE,
    "objects": [{"name": "pill_box", "pictures": ["objects/red.jpg", "objects/blue.jpg"]}],
    "activities": [
        {"name": "medication", "objects": ["pill_box"]},
        {"name": "feeding", "objects": ["tray"], "timeout_seconds": 45},
    ],
}


def files(top="", pictures="objects/", **changes):
    return {
        f"{top}scene.json": json.dumps(SCENE | changes).encode(),
        f"{top}truth.json": b"[]",
        f"{top}{pictures}red.jpg": photo("red"),
        f"{top}{pictures}blue.jpg": photo("blue"),
    }


def zipped(contents):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer


@pytest.mark.parametrize(
    "sent",
    [
        files(),
        files(pictures=""),
        files(top="Room 12\\", pictures="Objects\\"),
        unzip(zipped(files(top="room/") | {"__MACOSX/room/._scene.json": b"", "day.mp4": b""})),
    ],
    ids=["folder", "one by one", "windows", "zip"],
)
def test_a_scene_joins_the_home_once_and_keeps_its_own_rules(ward, sent):
    for _ in range(2):
        setup = import_scene(ward.camera, sent, ward.admin)
        assert (ObjectPicture.objects.count(), ward.camera.setups.count()) == (2, 1)
    assert ActivityType.objects.get(name="medication").templates.get().label == "Pill box"
    assert ActivityType.objects.get(name="feeding").timeout_seconds > 45
    assert [rule.timeout_seconds for rule in drawn(setup).activities] == [45]
    scene = build_scene(ward.camera, setup, timezone.now())
    assert (scene.table, scene.timezone.key) == (SQUARE, "Europe/Paris")


@pytest.mark.parametrize("name", ["../red.jpg", "/tmp/red.jpg", "C:\\red.jpg", "a/../../red.jpg"])
def test_a_scene_names_no_file_outside_itself(ward, name):
    sent = files(pictures="", objects=[{"name": "cup", "pictures": [name]}])
    with pytest.raises(BadScene, match="outside its own folder"):
        import_scene(ward.camera, sent, ward.admin)


@pytest.mark.parametrize(
    ("sent", "fault"),
    [
        (files(pictures="elsewhere/"), "objects/red.jpg, which was not sent"),
        (files() | {"objects/blue.jpg": b"text"}, "objects/blue.jpg cannot be read"),
        (files(rest_zone=[]), "rest_zone"),
        (files(activities=[{"name": "a", "objects": ["b"], "min_objects": 10**6}]), "at most"),
        (files("a/") | files("b/"), "Send only one"),
        (files(learned={"a": "\0"}), "NUL"),
        ({}, "no scene.json"),
    ],
)
def test_a_faulty_scene_names_the_cause_and_changes_nothing(ward, sent, fault):
    with pytest.raises(BadScene, match=fault):
        import_scene(ward.camera, sent, ward.admin)
    assert (ObjectTemplate.objects.count(), ward.camera.setups.count()) == (6, 0)


def test_a_zip_that_is_damaged_or_too_full_is_refused():
    with pytest.raises(BadScene, match="damaged"):
        unzip(BytesIO(zipped(files()).getvalue()[:200]))
    with pytest.raises(BadScene, match="at most"):
        unzip(zipped({f"{number}.jpg": b"" for number in range(1001)}))


def test_an_import_never_takes_a_privacy_mask_off(ward):
    redraw(ward.camera, ward.admin, "Masked", privacy_masks=[SQUARE])
    assert drawn(import_scene(ward.camera, files(), ward.admin)).privacy_masks == [SQUARE]


def test_an_export_is_a_scene_file_and_comes_back_the_same(ward, tmp_path):
    import_scene(ward.camera, files(), ward.admin)
    exported = BytesIO(export_scene(ward.camera))
    zipfile.ZipFile(exported).extractall(tmp_path)
    scene = load_scene(tmp_path / "scene.json")
    assert [picture.is_file() for picture in scene.objects[0].pictures] == [True, True]
    assert len(scene.activities) == 5
    other = Camera.objects.create(room=ward.room)
    copy, original = import_scene(other, unzip(exported), ward.admin), newest_setup(ward.camera)
    assert (drawn(copy).table, drawn(copy).activities) == (SQUARE, drawn(original).activities)
    assert ObjectPicture.objects.count() == 2


def test_a_phone_photo_is_turned_upright_shrunk_and_stripped():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A phone"})  # Held upright, and its maker.
    picture = read_photo("a.jpg", photo("red", (2000, 1000), exif=exif))
    assert picture.size == (256, 512)
    assert not picture.info


@pytest.mark.parametrize(
    ("content", "fault"),
    [(photo("red", (4, 4)), "too small"), (photo("red")[:400], "cannot be read"), (b"", "JPEG")],
    ids=["tiny", "cut short", "empty"],
)
def test_a_photo_that_cannot_be_used_is_named(content, fault):
    with pytest.raises(ValidationError, match=f"a.jpg.*{fault}"):
        read_photo("a.jpg", content)
