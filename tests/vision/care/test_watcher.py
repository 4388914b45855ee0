import numpy as np
import pytest

from tests.vision.care.tabletop import LEFT, MIDDLE, RIGHT, TABLE_COLOUR, Tabletop, empty_room
from vision.care import CareWatcher
from vision.findings import Findings
from vision.network import load_network
from vision.scene import Scene
from vision.state import pack
from vision.video.frame import Frame


def about(spells, seconds=1):
    return [
        (name, pytest.approx(a, abs=seconds), pytest.approx(b, abs=seconds))
        for name, a, b in spells
    ]


def blood_pressure(table):
    table.wait(2).visit(LEFT, "bp_monitor").visit(LEFT)
    return table.visit(RIGHT, "bp_monitor").visit(RIGHT)


@pytest.mark.parametrize("grey", [False, True])
def test_a_monitor_put_down_used_and_put_back_is_blood_pressure(scene, grey):
    table = blood_pressure(Tabletop(scene, grey=grey)).finish()
    assert table.spells() == about([("bp_monitor", 3, 8), ("bp_monitor", 13, 18)])
    assert [it.name for it in table.found.activities] == ["blood_pressure"]
    assert table.found.interactions


def test_a_run_resumed_at_every_turn_gives_the_same_events_on_an_epoch_clock(scene):
    whole, resumed = (
        blood_pressure(Tabletop(scene, start=1.8e9, resuming=resuming))
        for resuming in (False, True)
    )
    assert len(pack(resumed.watcher.state)) < 300_000
    assert resumed.finish().found == whole.finish().found
    assert len(whole.found.activities) == 1


def test_what_is_open_is_reported_again_and_what_is_closed_once(scene):
    table = blood_pressure(Tabletop(scene))
    first, second = table.watcher.take(), table.watcher.take()
    assert (len(first.objects), second.objects) == (2, [])
    assert [it.open for it in first.activities + second.activities] == [True, True]
    assert [it.open for it in table.wait(32, step=2).watcher.take().activities] == [False]
    assert table.watcher.take() == Findings()


def test_things_there_from_the_start_are_listed_each_and_open_nothing(scene):
    things = {LEFT: "saline", MIDDLE: "bp_monitor", RIGHT: "saline"}
    table = Tabletop(scene, things).wait(12, step=2).finish()
    assert table.spells() == [("bp_monitor", 0, 10), ("saline", 0, 10), ("saline", 0, 10)]
    assert not table.actions()


def test_kit_that_lives_on_the_table_is_handled_when_lifted_and_put_back(scene):
    table = Tabletop(scene, {MIDDLE: "bp_monitor"}).wait(2).visit(MIDDLE).wait(4)
    table.visit(MIDDLE, "bp_monitor").finish()
    assert [it.name for it in table.found.activities] == ["blood_pressure"]
    assert table.actions() == ["taken", "put_back"]


@pytest.mark.parametrize(("tunic", "seconds"), [((150, 90, 40), 70), (TABLE_COLOUR, 5)])
def test_hidden_is_not_gone(scene, tunic, seconds):
    table = Tabletop(scene, {MIDDLE: "bp_monitor"}).wait(2)
    table.wait(seconds, person=MIDDLE[0], tunic=tunic, step=1).wait(10, step=1).finish()
    assert table.spells() == [("bp_monitor", 0, seconds + 11)]
    assert not table.actions()


def test_an_object_leaves_though_its_place_is_taken_for_a_person(scene):
    table = Tabletop(scene, {MIDDLE: "bp_monitor"}).wait(2)
    table.cover[MIDDLE[1] - 18 : MIDDLE[1] + 18, MIDDLE[0] - 26 : MIDDLE[0] + 26] = 1
    assert table.visit(MIDDLE).finish().spells() == about([("bp_monitor", 0, 3)])


def test_a_stranger_is_unknown_and_makes_only_a_handling(scene):
    table = Tabletop(scene).wait(2).visit(LEFT, "lotion").visit(LEFT).finish()
    assert (table.spells(), len(table.spells(known=False))) == ([], 1)
    assert (len(table.found.activities), len(table.found.handlings)) == (0, 1)


def test_two_objects_put_down_side_by_side_are_told_apart(scene):
    table = Tabletop(scene).wait(2)
    table.things[(MIDDLE[0] + 46, MIDDLE[1])] = "saline"
    table.visit(MIDDLE, "bp_monitor").finish()
    assert [name for name, _, _ in table.spells()] == ["bp_monitor", "saline"]


def test_a_tray_eaten_from_where_it_stands_is_a_meal(scene):
    table = Tabletop(scene).wait(2).visit(MIDDLE, "tray")
    table.stains = [(MIDDLE[0] - 16, MIDDLE[1]), (MIDDLE[0] + 16, MIDDLE[1] + 4)]
    table.visit(MIDDLE, "tray")
    table.stains = []
    table.visit(MIDDLE).finish()
    assert table.actions() == ["put_down", "moved", "taken"]
    assert [it.name for it in table.found.activities] == ["feeding"]
    assert len(table.spells()) == 1


def test_an_arm_across_a_forgotten_object_is_no_use_of_it_though_a_speck_changes(scene):
    table = Tabletop(scene).wait(2).visit(MIDDLE, "tray")
    table.specks = [(MIDDLE[0] + 34, MIDDLE[1] + 14)]
    table.wait(5, person=MIDDLE[0] - 54).wait(3).finish()
    assert (table.actions(), len(table.spells())) == (["put_down"], 1)


@pytest.mark.parametrize(
    ("name", "speck", "person"), [("tray", -36, 40), ("tray", -40, 30), ("bp_monitor", -26, 44)]
)
def test_the_corner_that_shows_beside_someone_is_no_handling(scene, name, speck, person):
    table = Tabletop(scene).wait(2).visit(MIDDLE, name)
    table.specks = [(MIDDLE[0] + speck, MIDDLE[1] + 6)]
    table.wait(8, person=MIDDLE[0] + person).wait(3).finish()
    assert (table.actions(), len(table.spells())) == (["put_down"], 1)


def test_an_arm_across_a_meal_is_not_learned_as_part_of_it(scene):
    table = Tabletop(scene).wait(2).visit(MIDDLE, "tray")
    table.stains = [(MIDDLE[0] + 24, MIDDLE[1] - 8), (MIDDLE[0] + 24, MIDDLE[1] + 10)]
    table.wait(5, person=MIDDLE[0] - 60).wait(3).finish()
    assert (table.actions(), len(table.spells())) == (["put_down", "moved"], 1)


def test_objects_come_and_go_beside_a_carer_who_stays(scene):
    table = Tabletop(scene).wait(2).wait(3, person=LEFT[0])
    for name in ("bp_monitor", None):
        table.things = {RIGHT: name} if name else {}
        table.wait(8, person=LEFT[0])
    assert table.finish().spells() == about([("bp_monitor", 5, 13)])


def test_someone_in_the_first_frame_does_not_spoil_what_follows(scene):
    table = blood_pressure(Tabletop(scene).wait(2, person=LEFT[0]).wait(2)).finish()
    assert table.spells() == about([("bp_monitor", 7, 12), ("bp_monitor", 17, 22)])


def test_a_change_of_light_or_to_infrared_moves_nothing(scene):
    table = Tabletop(scene, {MIDDLE: "bp_monitor"}).wait(2)
    for table.light, table.grey in ((0.55, False), (1.1, False), (0.8, True)):
        table.wait(26, step=2)
    assert (table.finish().spells(), table.actions()) == ([("bp_monitor", 0, 78)], [])
    assert not table.spells(known=False)


def test_it_is_restless_only_until_a_change_has_settled(scene):
    table = Tabletop(scene).wait(2)
    assert not table.watcher.restless
    assert table.wait(1, person=LEFT[0]).watcher.restless
    assert not table.wait(3).watcher.restless


def test_what_changed_during_a_long_gap_was_not_seen_to_be_handled(scene):
    table = Tabletop(scene, {LEFT: "bp_monitor"}).wait(2.5)
    table.watcher.blind(2, 600)
    table.time, table.things = 600, {RIGHT: "saline"}
    table.wait(2.5).finish()
    assert table.spells() == [("bp_monitor", 0, 2), ("saline", 600, 602)]
    assert not table.actions()


def test_a_moved_camera_handles_nothing(scene):
    table = Tabletop(scene, {LEFT: "bp_monitor"}).wait(2)
    table.watcher.relearn()
    table.things = {MIDDLE: "bp_monitor"}
    assert (len(table.wait(3).finish().spells()), table.actions()) == (2, [])


def test_a_room_with_no_table_reports_nothing():
    watcher = CareWatcher(Scene(), load_network())
    watcher.see(Frame.of(0, empty_room()), np.zeros((240, 320), np.uint8))
    assert (watcher.restless, watcher.take(final=True)) == (False, Findings())


@pytest.mark.parametrize(
    "outline", [[(0.5, 0.5)] * 3, [(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 1), (0.5, 1), (1, 1)]]
)
def test_a_table_of_any_outline_can_be_watched(scene, outline):
    table = Tabletop(scene.model_copy(update={"table": outline})).wait(1).visit(LEFT).finish()
    assert not table.found.activities
