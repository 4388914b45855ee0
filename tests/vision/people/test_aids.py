"""Wheelchairs and floor mats."""

import pytest

from tests.vision.people.rooms import sequence, show, watch, watcher_of
from vision.scene import Scene
from vision.synthetic import PLACES, Script


def test_someone_in_a_wheelchair_outside_every_zone_is_seated_and_has_not_fallen():
    script = Script()
    script.person(at="door", wheeled=True).wheel_to("middle").wait(3).wheel_to("floor").wait(4)
    found = watch(script, Scene())
    assert not found.falls and not found.concerns
    assert sequence(found.postures, "posture") == ["sit"]


def test_sliding_out_of_a_wheelchair_is_a_fall():
    script = Script()
    resident = script.person(at="middle", wheeled=True).wait(2).slide_down().wait(4)
    [fall] = watch(script).falls
    assert fall.start == pytest.approx(resident.falls[0][0], abs=2)


def test_rolling_out_of_bed_onto_a_mat_is_a_fall():
    script = Script(mat=True)
    resident = script.person(at="in_bed").wait(3).roll_out_of_bed().wait(4)
    found = watch(script)
    [fall] = found.falls
    assert fall.start == pytest.approx(resident.falls[0][0], abs=1)
    assert sequence(found.presences, "kind") == ["in_bed", "out_of_bed"]


@pytest.mark.parametrize("look", ["resident", "visitor"])
def test_wheeling_towards_the_camera_is_not_sliding_down(look, monkeypatch):
    monkeypatch.setitem(PLACES, "far", (0.3, 3.7, 180))
    monkeypatch.setitem(PLACES, "near", (0.4, 2.7, 180))
    script = Script()
    script.person(look, at="far", wheeled=True).wait(3).wheel_to("near").wait(6)
    assert not watch(script, Scene()).falls


def test_the_place_that_a_wheelchair_has_left_is_no_rest_zone():
    script = Script()
    script.person(at="door", wheeled=True).wheel_to("middle").wait(4).wheel_to("mat").wait(4)
    [seat] = show(watcher_of(Scene()), script).learned().rest_zones
    assert min(x for x, _ in seat.polygon) > 0.6
