"""Synthetic footage, rendered once a run. Tests must not change these files."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from vision.synthetic import Script, stories, write_scene


@dataclass(frozen=True)
class Clip:
    path: Path
    script: Script

    @property
    def truth(self):
        return self.script.truth()


def _render(folders, name, script):
    return Clip(script.render(folders.mktemp("footage") / f"{name}.mp4"), script)


@pytest.fixture(scope="session")
def scene_file(tmp_path_factory):
    return write_scene(tmp_path_factory.mktemp("scene"))


@pytest.fixture(scope="session")
def empty_clip(tmp_path_factory):
    """10 s."""
    return _render(tmp_path_factory, "empty", stories.empty())


@pytest.fixture(scope="session")
def fall_clip(tmp_path_factory):
    """15 s, on the floor from 7 s to the end."""
    return _render(tmp_path_factory, "fall", stories.fall())


@pytest.fixture(scope="session")
def blood_pressure_clip(tmp_path_factory):
    """41 s."""
    return _render(tmp_path_factory, "blood_pressure", stories.blood_pressure())
