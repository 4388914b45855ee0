"""Leaving the picture, as against going down out of sight."""

import numpy as np
import pytest

from vision.findings import Findings
from vision.people.crowd import Crowd
from vision.people.evidence import Evidence
from vision.people.memory import Memory
from vision.people.probe import STANCES
from vision.people.track import Track
from vision.people.zones import Zones
from vision.scene import Scene


@pytest.mark.parametrize(
    ("trailing", "looks", "down"), [(True, 1, False), (True, 2, True), (False, 1, True)]
)
def test_one_look_at_a_leg_that_leaves_the_picture_is_not_going_down(trailing, looks, down):
    leg = np.zeros((100, 180), bool)
    leg[50:80, -30:] = True
    track = Track(Evidence(1), leg, leg, 110, 0, 0, True, human_looks=9, upright_top=4)
    track.trailing = trailing
    for _ in range(looks):
        track.believe(np.equal(STANCES, "lie").astype(float))
    zones = Zones(Scene(), Memory.of(Scene()), leg.shape)
    Crowd([track]).lose(track, 1, zones, np.zeros_like(leg), Findings())
    assert (track.down is not None) == down
