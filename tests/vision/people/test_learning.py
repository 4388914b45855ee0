from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.people.rooms import falling, show, watcher_of
from vision.errors import BadScene
from vision.people import adapt, transduction
from vision.people.evidence import SHORTEST_SECONDS, Evidence
from vision.people.floor import COLUMNS, FORGET_SECONDS, ROWS, Floor
from vision.people.memory import Memory
from vision.people.probe import shipped
from vision.people.transduction import fit_svm, margins, transduce
from vision.people.zones import Zones
from vision.scene import RestZone, Scene, WalkZone, parse_scene
from vision.synthetic import Script, room_scene

SHAPE = (120, 160)
SEAT = [(0.4, 0.4), (0.6, 0.4), (0.6, 0.55), (0.4, 0.55)]


def tread(floor, blocks, clock=0):
    for row, column in [*blocks, *blocks]:
        feet = np.array([(column + 0.5) / COLUMNS, (row + 0.5) / ROWS])
        floor.step(feet, feet - (0, 0.3), clock)
    floor.refine(clock)
    return floor


def test_floor_gaps_are_filled_lone_blocks_dropped_and_old_ones_forgotten():
    floor = tread(Floor(), [(20, 3), (20, 5), (12, 15)])
    gap = np.array([4.5 / COLUMNS, 20.5 / ROWS])
    assert floor.reference(gap) == pytest.approx(gap - (0, 0.3))
    assert len(floor.zones()) == 1
    floor.refine(FORGET_SECONDS + 1)
    assert floor.zones() == []


def test_floor_around_a_table_has_a_hole():
    ring = [(r, c) for r in range(10, 16) for c in range(5, 11) if r in (10, 15) or c in (5, 10)]
    [zone] = tread(Floor(), ring).zones()
    assert len(zone.holes) == 1


@pytest.mark.parametrize(("path", "count"), [([], 1), ([(row, 11) for row in range(8, 20)], 2)])
def test_neighbouring_seats_merge_unless_floor_runs_between(path, count):
    zones = Zones(Scene(), Memory(floor=tread(Floor(), path)), SHAPE)
    zones.sit(np.array([60, 60]), 50)
    zones.sit(np.array([93, 60]), 50)
    assert len(zones.seats) == count


def test_a_learned_zone_is_given_up_once_people_walk_there():
    memory = Memory(seats=[SEAT])
    zones = Zones(Scene(), memory, SHAPE)
    tread(memory.floor, [(row, column) for row in range(10, 13) for column in range(10, 14)])
    zones.refine()
    assert zones.seats == []


@pytest.mark.parametrize(
    "scene", [Scene(rest_zones=[RestZone(polygon=SEAT)]), Scene(learned={"rejected_zones": [SEAT]})]
)
def test_nothing_is_learned_over_a_drawn_or_a_rejected_zone(scene):
    zones = Zones(scene, Memory(), SHAPE)
    zones.sit(np.array([80, 60]), 50)
    assert zones.seats == []


def test_drawn_floor_overrides_what_is_learned_except_in_its_holes():
    everywhere, island = (
        [(0, 0), (1, 0), (1, 1), (0, 1)],
        [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)],
    )
    for holes, seats in (([], 0), ([island], 1)):
        scene = Scene(walk_zones=[WalkZone(polygon=everywhere, holes=holes)])
        assert len(Zones(scene, Memory(seats=[SEAT]), SHAPE).seats) == seats
        assert watcher_of(scene).learned().walk_zones == scene.walk_zones


def test_walking_and_sitting_teach_a_scene_from_which_another_watcher_goes_on():
    script = Script()
    script.person(at="floor").walk_to("door").walk_to("floor").sit_on_chair().wait(4)
    scene = parse_scene(show(watcher_of(Scene()), script).learned().model_dump_json().encode())
    [seat], chair = scene.rest_zones, shapely.Polygon(room_scene().rest_zones[1].polygon)
    assert not seat.confirmed and shapely.Polygon(seat.polygon).contains(chair.centroid)
    assert scene.walk_zones and scene.learned["samples"]
    assert watcher_of(scene).learned() == scene


def test_lying_on_the_floor_teaches_no_rest_zone():
    assert show(watcher_of(Scene()), falling()[0]).learned().rest_zones == []


def test_a_damaged_learned_part_is_refused_by_name():
    with pytest.raises(BadScene, match=r"learned\.floor\.0"):
        watcher_of(Scene(learned={"floor": [[99, 0, 0, 0, 1, 0]]}))


def clusters(random, count, shift):
    labels = np.arange(count) % 5
    return np.eye(5)[labels] * 2 + random.normal(0, 0.2, (count, 5)) + shift, labels


def test_transduction_moves_the_boundaries_away_from_a_camera_s_samples():
    random = np.random.default_rng(0)
    examples, labels = clusters(random, 25, 0)
    samples, _ = clusters(random, 200, [0.4, 0, 0, 0, -0.3])
    start = fit_svm(examples, labels)
    adapted = transduce(start, examples, labels, samples)
    inside = [np.maximum(1 - np.abs(margins(it, samples)), 0).mean() for it in (start, adapted)]
    assert inside[1] < 0.9 * inside[0]


def test_an_adaptation_that_makes_the_shipped_examples_worse_is_discarded(monkeypatch):
    samples = np.random.default_rng(0).normal(0, 1, (100, shipped()["examples"].shape[1]))
    monkeypatch.setattr(transduction, "UNLABELLED_COST", 1e4)
    assert adapt(Scene(learned={"samples": samples.tolist()})).learned["classifier"] is None


@given(st.lists(st.tuples(st.sampled_from(["walk", "sit", "lie"]), st.integers(1, 25))))
def test_posture_spells_are_in_order_and_never_shorter_than_two_seconds(runs):
    evidence, spells = Evidence(person=1), []
    for step, posture in enumerate(posture for posture, frames in runs for _ in range(frames)):
        spells += evidence.add(step / 5, posture, certainty=0.9)
    spells += evidence.close()
    assert all(spell.end - spell.start >= SHORTEST_SECONDS - 0.01 for spell in spells)
    assert all(a.end <= b.start and a.posture != b.posture for a, b in pairwise(spells))
