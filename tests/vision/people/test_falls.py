import cv2
import numpy as np
import pytest

from tests.vision.people.rooms import (
    CountingNetwork,
    falling,
    hold,
    infrared,
    sequence,
    show,
    watch,
    watcher_of,
)
from vision.people import PeopleState
from vision.people.crowd import MOST_TRACKS
from vision.people.evidence import Evidence
from vision.people.track import Track
from vision.people.zones import Rest
from vision.scene import RestZone, Scene
from vision.state import pack, unpack
from vision.synthetic import Script, room_scene


@pytest.fixture(scope="module")
def fallen():
    """The saved state 5 s after a fall, and the picture then."""
    script, _ = falling()
    watcher = show(watcher_of(), script)
    assert [fall.open for fall in watcher.take().falls] == [True]
    return pack(watcher.state), script.picture(script.seconds - 0.1)


def test_a_fall_of_someone_in_the_first_frame_ends_when_they_are_up():
    script, resident = falling()
    resident.get_up().wait(3.5)
    [fall], [(start, end)] = watch(script).falls, resident.falls
    assert fall.start == pytest.approx(start, abs=1)
    assert fall.end == pytest.approx(end, abs=1.5)


def test_half_an_hour_without_movement_is_one_open_fall_and_hardly_any_work(fallen):
    network = CountingNetwork()
    watcher = hold(
        watcher_of(state=unpack(fallen[0], PeopleState), network=network), fallen[1], 8, 1810
    )
    [fall] = watcher.take().falls
    assert fall.open and fall.start < 4 and fall.end > 1800
    assert network.looks <= 3
    assert len(pack(watcher.state)) < len(fallen[0]) + 1000


def test_a_fall_outlasts_blindness_the_switch_to_infrared_and_a_moved_camera(fallen):
    watcher = watcher_of(state=unpack(fallen[0], PeopleState))
    watcher.blind(8, 100)
    found = watcher.take()
    assert not any(spell.open for spell in found.postures + found.presences)
    hold(watcher, fallen[1], 100, 110)
    hold(watcher, infrared(fallen[1]), 110, 120)
    watcher.relearn()
    [fall] = hold(watcher, np.roll(fallen[1], -150, axis=1), 120, 135).take().falls
    assert fall.open and fall.start < 4


def test_a_fall_from_before_a_blindness_ends_once_someone_is_seen_up_and_nobody_down(fallen):
    watcher = watcher_of(state=unpack(fallen[0], PeopleState))
    watcher.blind(8, 20)
    script = Script()
    script.person().wait(26).walk_to("door").wait(4)
    hold(watcher, script.picture(0), 20, 26)
    assert [fall.open for fall in watcher.take().falls] == [True]
    assert [fall.open for fall in show(watcher, script, 26).take().falls] == [False]


def test_a_fall_is_found_in_a_dark_grey_picture():
    assert len(watch(falling(light=0.5)[0], change=lambda _, it: infrared(it)).falls) == 1


def test_someone_already_on_the_floor_has_fallen(fallen):
    assert len(hold(watcher_of(), fallen[1], 0, 6).take().falls) == 1


def test_a_carer_kneeling_by_the_fallen_neither_ends_the_fall_nor_adds_one():
    script, _ = falling(after=12)
    script.person("carer", at="door").wait(4).walk_to("middle").kneel(3).wait(1)
    found = show(watcher_of(), script).take()
    assert [fall.open for fall in found.falls] == [True]
    assert "visit" in sequence(found.presences, "kind")


def test_kneeling_and_sitting_outside_every_zone_are_no_fall():
    script = Script()
    script.person("carer", at="middle").wait(2.5).kneel(4).sit_on_chair().wait(4)
    found = watch(script, Scene())
    assert not found.falls
    assert sequence(found.postures, "posture") == ["walk", "bend", "walk", "sit"]


@pytest.mark.parametrize("confirmed", [True, False])
def test_lying_in_a_zone_is_no_fall_but_needs_a_look_until_the_zone_is_confirmed(confirmed):
    script = Script()
    script.person(at="in_bed").wait(8)
    bed = RestZone(name="bed", polygon=room_scene().rest_zones[0].polygon, confirmed=confirmed)
    found = hold(watcher_of(Scene(rest_zones=[bed])), script.picture(0), 0, 8).take()
    assert not found.falls
    assert sequence(found.concerns, "kind") == ["unconfirmed_zone"] * (not confirmed)


def test_going_down_behind_the_bed_is_lost_from_view_and_not_in_bed():
    script, _ = falling(after=7)
    bed = RestZone(name="bed", polygon=[(0.3, 0.52), (0.9, 0.52), (0.9, 0.95), (0.3, 0.95)])

    def behind_a_bed(_, picture):
        return cv2.rectangle(picture.copy(), (192, 187), (576, 342), (190, 160, 130), -1)

    found = watch(script, Scene(rest_zones=[bed]), change=behind_a_bed)
    assert sequence(found.concerns, "kind") == ["lost_from_view"]
    assert found.concerns[0].end > script.seconds - 1
    assert "in_bed" not in sequence(found.presences, "kind")


def test_a_resumed_run_finds_what_an_unbroken_one_does():
    script, _ = falling()
    watcher, pieces = watcher_of(), []
    for second in range(7):
        pieces.append(show(watcher, script, second, second + 1).take(final=second == 6))
        watcher = watcher_of(state=unpack(pack(watcher.state), PeopleState))
    whole = watch(script, end=7)
    assert [glimpse for piece in pieces for glimpse in piece.glimpses] == whole.glimpses
    for kind in ("postures", "falls", "presences"):
        closed = [spell for piece in pieces for spell in getattr(piece, kind) if not spell.open]
        assert closed == getattr(whole, kind) != []


def test_someone_already_on_the_floor_is_known_by_their_legs_when_a_box_hides_their_head(fallen):
    picture = cv2.rectangle(fallen[1].copy(), (440, 215), (540, 320), (98, 134, 172), -1)
    assert len(hold(watcher_of(), picture, 0, 6).take().falls) == 1


def test_sliding_off_the_bed_with_the_legs_towards_the_camera_is_a_fall_until_they_are_up():
    script = Script()
    resident = script.person(at="in_bed").wait(3).sit_on_bed().wait(4).slide_down().wait(5)
    resident.get_up().wait(3)
    [fall], [(start, end)] = show(watcher_of(), script).take().falls, resident.falls
    assert fall.start == pytest.approx(start, abs=2)
    assert fall.end == pytest.approx(end, abs=2) and not fall.open


@pytest.mark.parametrize("goes_dark", [False, True])
def test_a_fall_just_before_the_footage_stops_is_not_lost_to_the_duration_test(goes_dark):
    script, _ = falling(after=1.5)
    watcher = show(watcher_of(), script)
    assert not watcher.take().falls
    if goes_dark:
        watcher.blind(script.seconds, 60)
    assert [fall.open for fall in watcher.take(final=not goes_dark).falls] == [goes_dark]


def test_a_fall_at_the_edge_of_the_bed_s_zone_stays_one_fall_while_the_outline_changes():
    bed = RestZone(name="bed", polygon=[(0.4, 0.3), (0.95, 0.3), (0.95, 0.76), (0.4, 0.76)])
    script, resident = falling(after=4)
    for _ in range(3):
        resident.struggle().wait(4)
    assert [
        fall.open for fall in show(watcher_of(Scene(rest_zones=[bed])), script).take().falls
    ] == [True]


def test_things_mistaken_for_people_never_keep_a_real_one_from_being_followed():
    script = Script()
    script.person().wait(1).walk_to("floor").fall().wait(4)
    watcher = show(watcher_of(), script, end=1)
    coat = np.zeros(watcher.state.view.picture.shape[:2], bool)
    coat[5:10, -10:-5] = True
    watcher.state.crowd.tracks = [
        Track(
            Evidence(-person),
            coat,
            coat,
            20,
            0,
            0,
            False,
            hidden=0,
            rest=Rest("bed", True, True, 9),
        )
        for person in range(MOST_TRACKS)
    ]
    assert len(show(watcher, script, 1).take().falls) == 1
    assert len(watcher.state.crowd.tracks) == MOST_TRACKS
