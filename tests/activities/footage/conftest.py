import pytest

from tests.support.pipeline import cut, set_up
from tests.support.processes import Processes


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return settings.MEDIA_ROOT


@pytest.fixture
def stored_files(media):
    return lambda: [path for path in media.glob("footage/**/*") if path.is_file()]


@pytest.fixture
def care_camera(ward, scene_file):
    set_up(ward.camera, scene_file)
    ward.camera.refresh_from_db()
    return ward.camera


@pytest.fixture
def part(tmp_path):
    return lambda clip, start, end, name=None: cut(
        clip.path, tmp_path / (name or f"{clip.path.stem}-{start}-{end}.mp4"), start, end
    )


@pytest.fixture
def short_file(part, empty_clip):
    """Two seconds, for tests of what happens to a file rather than of what it shows."""
    return part(empty_clip, 0, 2, "clip.mp4")


@pytest.fixture
def processes(transactional_db, tmp_path):
    """Their data folder is `tmp_path`, so their media folder is the test's."""
    started = Processes(tmp_path)
    started.share_test_database()
    yield started
    started.close()
