"""Leaving the picture, as against going down out of sight."""

import numpy as np
import pytest

from tests.vision.people.rooms import hold, watcher_of
from vision.findings import Findings
from vision.people import masks
from vision.people.crowd import Crowd
from vision.people.evidence import Evidence
from vision.people.memory import Memory
from vision.people.probe import STANCES
from vision.people.track import Track
from vision.people.zones import Zones
from vision.scene import Scene
from vision.synthetic import Script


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


@pytest.mark.parametrize(("human_looks", "kept"), [(1, False), (2, True)])
def test_what_once_passed_for_someone_lying_is_given_up_when_never_found_again(human_looks, kept):
    room = Script().picture(0)
    watcher = hold(watcher_of(), room, 0, 2)
    pattern = np.zeros(watcher.state.view.picture.shape[:2], bool)
    pattern[70:85, 60:100] = True
    track = Track(Evidence(1), pattern, pattern, 40, 2, 2, True, human_looks=human_looks)
    for _ in range(2):
        track.believe(np.equal(STANCES, "lie").astype(float))
    track.misses = 1
    watcher.state.crowd.tracks.append(track)
    room[masks.resized(pattern, room.shape[:2])] = (40, 40, 160)
    hold(watcher, room, 2, 20)
    assert (track in watcher.state.crowd.visible) == kept
