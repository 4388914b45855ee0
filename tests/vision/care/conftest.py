import pytest

from tests.vision.care.tabletop import write_scene


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    return write_scene(tmp_path_factory.mktemp("objects"))
