import cv2
import numpy as np
import pytest

from benchmarks.people.fitting.canvas import Canvas
from benchmarks.people.fitting.poses import turn
from benchmarks.people.fitting.solids import furniture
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
from vision.people import masks
from vision.scene import RestZone, Scene
from vision.synthetic import Script, room_scene


def blanket(picture):
    folds = cv2.resize(np.random.default_rng(0).uniform(0.6, 1, (14, 20)), picture.shape[1::-1])
    cloth = (folds[..., None] * (60, 60, 190)).astype(np.uint8)
    corners = np.array([(300, 270), (350, 235), (430, 250), (480, 240), (470, 290), (370, 305)])
    return np.where(cv2.fillPoly(np.zeros_like(picture), [corners], (1, 1, 1)), cloth, picture)


def moved_chair(picture):
    moved = picture.copy()
    moved[200:320, 340:430] = picture[80:200, 160:250]
    return moved


def opened_door(picture):
    return cv2.rectangle(picture.copy(), (20, 50), (100, 250), (30, 35, 45), -1)


def lamp_switched_off(picture):
    return cv2.convertScaleAbs(picture, alpha=0.4)


@pytest.mark.parametrize("change", [blanket, moved_chair, opened_door, lamp_switched_off, infrared])
def test_a_change_in_an_empty_room_is_nobody_and_is_soon_ignored(change):
    room = Script().picture(0)
    watcher = hold(hold(watcher_of(), room, 0, 4), change(room), 4, 12)
    found = watcher.take()
    assert not (found.postures or found.falls or found.concerns or watcher.restless)
    assert not watcher.cover.any()


def test_a_ticking_clock_is_never_looked_at():
    def clock(time, picture):
        return cv2.putText(
            picture.copy(), f"03:14:{int(time):02}", (520, 345), 0, 0.6, (255,) * 3, 2
        )

    network = CountingNetwork()
    watcher = show(watcher_of(network=network), Script(1), change=clock)
    looks = network.looks
    assert not show(watcher, Script(9), start=1, change=clock).take().postures
    assert network.looks == looks


def test_someone_who_falls_on_television_has_not_fallen_here():
    programme, _ = falling(after=8)

    def television(time, picture):
        shot = programme.picture(time)[40:340, 200:560].astype(np.int16)
        scenery = np.random.default_rng(round(time * 5)).integers(-70, 70, (5, 6, 3), np.int16)
        shot += cv2.resize(scenery, shot.shape[1::-1])
        picture = picture.copy()
        picture[20:140, 440:600] = cv2.resize(shot.clip(0, 255), (160, 120))
        return picture

    found = watch(Script(10), change=television)
    assert not found.falls and not found.concerns
    assert sequence(found.presences, "kind")[-1] == "out_of_sight"


def test_two_people_crossing_stay_two_and_make_a_visit():
    script = Script()
    script.person(at="bedside").walk_to("door").wait(2)
    script.person("carer", at="door").walk_to("bedside").wait(2)
    watcher = show(watcher_of(), script)
    found = watcher.take()
    assert not found.falls and not found.concerns
    assert [figure.posture for figure in found.glimpses[-1].figures] == ["walk", "walk"]
    assert {spell.kind for spell in found.presences if spell.open} == {"out_of_bed", "visit"}
    assert watcher.cover.shape == (180, 320) and 0.02 < (watcher.cover > 0).mean() < 0.2


def test_the_resident_stays_in_bed_while_a_carer_bends_over_them_and_leaves():
    script = Script()
    script.person(at="in_bed").wait(16)
    script.person("carer", at="middle").wait(1).walk_to("bedside").bend(2).leave()
    found = watch(script)
    assert sorted(sequence(found.presences, "kind")) == ["in_bed", "visit"]
    [in_bed] = [spell for spell in found.presences if spell.kind == "in_bed"]
    assert in_bed.zone == "bed" and in_bed.end - in_bed.start > 15
    assert not found.falls and not found.concerns


def test_someone_who_vanishes_under_the_covers_is_still_in_bed():
    script = Script()
    script.person(at="bed").wait(1).lie_on_bed().wait(2)
    watcher = show(watcher_of(), script)
    covered = cv2.ellipse(
        script.picture(script.seconds - 0.1), (480, 148), (85, 30), 0, 0, 360, (200, 170, 140), -1
    )
    found = hold(watcher, covered, script.seconds, 60).take()
    assert [spell.kind for spell in found.presences if spell.open] == ["in_bed"]
    assert not found.falls and not found.concerns


def test_walking_out_past_a_scrap_of_shadow_is_not_being_lost_from_view():
    script = Script()
    script.person(at="middle").wait(1).leave().wait(6)

    def scrap(time, picture):
        return (
            cv2.rectangle(picture.copy(), (40, 225), (100, 235), (60,) * 3, -1)
            if time > 2.5
            else picture
        )

    found = watch(script, change=scrap)
    assert not found.concerns
    assert sequence(found.presences, "kind") == ["out_of_bed", "out_of_sight"]


def test_a_heap_of_bedding_that_seems_to_have_a_head_in_one_look_has_not_fallen():
    room, random = Script().picture(0), np.random.default_rng(99)
    place = np.array([640 * random.uniform(0.3, 0.7), 360 * random.uniform(0.7, 0.82)])
    canvas = Canvas(room.astype(np.float32), 520, place, np.array([0.3, -0.8, -0.5]))
    view = turn(x=180) @ turn(x=random.uniform(20, 40)) @ turn(y=random.uniform(0, 360))
    away = np.array([0, 0, random.uniform(2.3, 3.5)])
    for solid in furniture(random, "heap", 0.08) + furniture(random, "heap", 0.08):
        canvas.paint(solid.moved(view, away))
    heap = canvas.picture.clip(0, 255).astype(np.uint8)
    found = hold(hold(watcher_of(Scene()), room, 0, 4), heap, 4, 12).take()
    assert not found.falls and not found.concerns


def test_a_pool_of_new_light_around_a_distant_bed_leaves_its_sleeper_in_it():
    def distant(_, picture):
        shrink = np.array([[0.65, 0, 0], [0, 0.65, 0]])
        return cv2.warpAffine(
            picture, shrink, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
        )

    bed = next(zone for zone in room_scene().rest_zones if zone.is_bed)
    scene = Scene(
        rest_zones=[RestZone(name="bed", polygon=np.multiply(bed.polygon, 0.65).tolist())]
    )
    script = Script(light=0.6)
    script.person(at="in_bed").wait(4)
    watcher = show(watcher_of(scene), script, change=distant)
    picture = distant(0, script.picture(3.9))
    pool = cv2.circle(np.zeros_like(picture), (305, 170), 140, (1, 1, 1), -1)
    lit = np.where(pool, cv2.convertScaleAbs(picture, alpha=1.9)[..., ::-1], picture)
    found = hold(watcher, lit, 4, 24).take(final=True)
    assert not (found.falls or found.concerns)
    assert sequence(found.presences, "kind") == ["in_bed"]


@pytest.mark.parametrize(
    ("table", "falls"), [([(0.35, 0.68), (0.7, 0.68), (0.7, 0.98), (0.35, 0.98)], 0), (None, 1)]
)
def test_a_doll_that_lies_on_the_table_has_not_fallen(table, falls):
    room, fallen = Script().picture(0), falling()[0].picture(5)
    left, top, right, bottom = masks.box_of((cv2.absdiff(fallen, room) > 12).any(axis=2))
    figure = fallen[top - 4 : bottom + 4, left - 4 : right + 4]
    doll = cv2.resize(figure, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    picture = room.copy()
    picture[280:, 300:][: doll.shape[0], : doll.shape[1]] = doll
    watcher = hold(hold(watcher_of(Scene(table=table)), room, 0, 4), picture, 4, 14)
    assert len(watcher.take().falls) == falls
