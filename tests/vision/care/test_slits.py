import numpy as np

from vision.care.slits import SlitScanner, SlitsState
from vision.findings import Findings
from vision.scene import Scene, Slits

SCENE = Scene(slits=Slits(table=((0.2, 0.1), (0.2, 0.9)), bed_edge=((0.8, 0.1), (0.8, 0.9))))
ROOM = np.tile(np.linspace(90, 170, 90)[:, None, None], (1, 160, 3))


def scan(pictures, scene=SCENE, step=0.2):
    found = Findings()
    scanner = SlitScanner(scene, SlitsState(), found)
    for number, picture in enumerate(pictures):
        scanner.see(number * step, picture.clip(0, 255).astype(np.uint8))
    scanner.interrupt()
    return found


def walker(*columns):
    for column in columns:
        picture = ROOM.copy()
        picture[30:60, column : column + 12] = 30
        yield picture


def test_a_walk_to_the_bed_and_back_gives_interactions_and_moves():
    found = scan(walker(*range(0, 148, 3), *[147] * 20, *range(147, 0, -3)))
    assert [it.slit for it in found.interactions] == ["table", "bed_edge", "bed_edge", "table"]
    assert [move.action for move in found.moves] == ["to_bed", "to_table"]


def test_samples_are_kept_only_around_interactions_and_twice_a_second_at_most():
    found = scan(walker(*[0] * 100, *range(0, 60, 3), *[60] * 100))
    times = [sample.time for sample in found.slit_samples]
    assert 20 < min(times) < max(times) < 28
    assert np.diff(times).min() >= 0.5
    assert found.slit_samples[0].table > 1 > found.slit_samples[0].bed_edge


def test_switching_the_light_is_no_interaction():
    assert not scan([ROOM] * 5 + [ROOM * 0.5] * 5 + [ROOM * 1.3] * 5).interactions


def test_the_threshold_follows_the_last_quarter_hour_of_flicker():
    noise = np.random.default_rng(0).normal(0, 14, (40, 90, 1, 1))
    flicker = [ROOM + noise[number % 40] for number in range(200)]
    faint = ROOM.copy()
    faint[30:60] -= 30
    found = scan(flicker + [ROOM] * 200 + [faint], step=5)
    assert not [it for it in found.interactions if 100 < it.end < 2000]
    assert found.interactions[-1].start == 2000


def test_the_outline_of_the_table_serves_where_no_line_is_drawn():
    scene = Scene(table=[(0.4, 0.2), (0.6, 0.2), (0.6, 0.8), (0.4, 0.8)])
    assert {it.slit for it in scan(walker(*range(0, 90, 3)), scene).interactions} == {"table"}
