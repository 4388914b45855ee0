import io

import av
import numpy as np
import pytest
from django.urls import reverse

from activities.models import Recording
from tests.support.pipeline import after, upload
from vision.pictures.encoding import decode


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def stored(ward, empty_clip):
    """Ten seconds of footage that count as analysed."""
    recording = upload(ward.camera, empty_clip.path)
    Recording.objects.update(status="done")
    return recording


@pytest.fixture
def look(ward, client_of):
    """The picture or the clip's frames that a supervisor gets, or None."""
    client = client_of(ward.supervisor)

    def get(seconds, name="camera-picture", **query):
        query = {"at": after(seconds).timestamp(), "width": 640, **query}
        response = client.get(reverse(name, args=[ward.camera.pk]), query)
        if response.status_code == 404:
            return None
        assert "no-store" in response["Cache-Control"]
        if name == "camera-picture":
            return decode(response.content)
        with av.open(io.BytesIO(response.content)) as clip:
            return {frame.time: frame.to_ndarray(format="bgr24") for frame in clip.decode()}

    return get


@pytest.fixture
def is_clear():
    """The synthetic floor is warm, and no masked picture is."""
    return lambda picture: np.subtract(*picture[-40:, -80:].mean(axis=(0, 1))[[2, 0]]) > 20
