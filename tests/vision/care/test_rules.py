import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.care import PRESET_RULES, count_appearances, estimate_timeout
from vision.care.rules import MAX_STEPS, RuleRunner, RulesState
from vision.findings import Findings, Step
from vision.scene import ActivityRule, Scene, Slits

LINE = ((0, 0), (1, 1))
BOTH_LINES = Slits(table=LINE, bed_edge=LINE)
MINUTE, HOUR = 60, 3600


def rule(name="care", objects=("cuff",), **limits):
    return ActivityRule(name=name, objects=list(objects), **{"timeout_seconds": 45, **limits})


def used(name, *times):
    """Put down and taken by turns."""
    return [
        Step(time=time, action=("put_down", "taken")[number % 2], name=name)
        for number, time in enumerate(times)
    ]


def run(rules, steps, stirs=("table", "bed_edge"), slits=BOTH_LINES, until=math.inf):
    found = Findings()
    runner = RuleRunner(Scene(activities=rules, slits=slits), RulesState(), found)
    for step in sorted(steps, key=lambda step: step.time):
        for slit in stirs:
            runner.note_stir(step.time, slit)
        runner.note_handling(step)
    runner.advance(until)
    found.activities += runner.open_activities()
    return found


def spans(found):
    return sorted((it.start, it.end, it.name) for it in found.activities)


def test_an_activity_runs_from_the_first_handling_to_the_last_and_tells_its_story():
    [activity] = run([rule()], used("cuff", 10, 20, 40, 50)).activities
    assert (activity.start, activity.end, activity.open) == (10, 50, False)
    assert [step.action for step in activity.steps] == ["put_down", "taken", "put_back", "taken"]


def test_one_appearance_is_only_a_handling():
    found = run([rule()], used("cuff", 10, 40))
    assert not found.activities
    assert [(it.start, it.end) for it in found.handlings] == [(10, 40)]


def test_handling_that_is_too_brief_is_no_activity():
    assert not run([rule(min_seconds=15)], used("cuff", 10, 12, 14, 16)).activities


def test_enough_different_objects_must_be_handled():
    wash = [rule(objects=["soap", "towel"], min_objects=2)]
    assert not run(wash, used("soap", 10, 20, 40, 50)).activities
    assert run(wash, used("soap", 10, 40) + used("towel", 11, 41)).activities


def test_nothing_counts_without_an_interaction_at_the_table():
    assert not run([rule()], used("cuff", 10, 20, 40, 50), stirs=["bed_edge"]).activities


@pytest.mark.parametrize(
    ("needs_bed_edge", "slits", "count"),
    [(True, BOTH_LINES, 0), (False, BOTH_LINES, 1), (True, Slits(table=LINE), 1)],
)
def test_the_bed_edge_is_needed_only_if_the_type_asks_and_the_room_has_the_line(
    needs_bed_edge, slits, count
):
    steps = used("cuff", 10, 20, 40, 50)
    found = run([rule(needs_bed_edge=needs_bed_edge)], steps, ["table"], slits)
    assert len(found.activities) == count


def test_someone_at_the_bed_long_after_the_handling_does_not_confirm_it():
    found = Findings()
    scene = Scene(activities=[rule(needs_bed_edge=True)], slits=BOTH_LINES)
    runner = RuleRunner(scene, RulesState(), found)
    for step in used("cuff", 10, 20, 40, 50):
        runner.note_stir(step.time, "table")
        runner.note_handling(step)
    runner.note_stir(80, "bed_edge")
    runner.advance(math.inf)
    assert not found.activities


def test_an_activity_is_open_until_its_timeout_has_passed():
    steps = used("cuff", 10, 20, 40, 50)
    assert [it.open for it in run([rule()], steps, until=94).activities] == [True]
    assert [it.open for it in run([rule()], steps, until=96).activities] == [False]


def test_a_pause_longer_than_the_timeout_parts_two_activities():
    found = run([rule()], used("cuff", 10, 20, 40, 50, 100, 110, 130, 140))
    assert spans(found) == [(10, 50, "care"), (100, 140, "care")]


def test_interleaved_activities_are_both_found():
    rules = [rule(), rule("meal", ["tray"])]
    found = run(rules, used("cuff", 10, 30, 50, 70) + used("tray", 20, 40, 60, 80))
    assert spans(found) == [(10, 70, "care"), (20, 80, "meal")]


def test_kit_that_lives_on_the_table_counts_when_it_is_lifted_and_put_back():
    assert spans(run([rule()], used("cuff", 0, 10, 40)[1:])) == [(10, 40, "care")]


def test_nudging_kit_that_lives_on_the_table_is_no_activity():
    kit = ["soap", "towel"]
    nudges = [Step(time=time, action="moved", name=name) for time in (10, 30, 50) for name in kit]
    assert not run([rule(objects=kit)], nudges).activities


def test_a_stranger_is_a_handling():
    [handling] = run([rule()], used("unknown", 10, 20, 40, 50)).handlings
    assert (handling.start, handling.end) == (10, 50)


@pytest.mark.parametrize("other_timeout", [30, 300])
def test_an_object_that_serves_one_activity_leaves_no_mark_for_another(other_timeout):
    other = rule("other", ["cuff", "pad"], min_objects=2, timeout_seconds=other_timeout)
    found = run([rule(), other], used("cuff", 10, 20, 40, 50))
    assert (len(found.activities), found.handlings) == (1, [])


def test_endless_fiddling_keeps_its_ends_and_a_bounded_story():
    [activity] = run([rule()], used("cuff", *range(0, 10_000, 10))).activities
    assert (activity.start, activity.end, len(activity.steps)) == (0, 9990, MAX_STEPS)


def test_the_presets_find_a_day_of_real_durations():
    def at(hour, name, *minutes):
        return used(name, *(hour * HOUR + minute * MINUTE for minute in minutes))

    eaten_in_place = Step(time=12 * HOUR + 12 * MINUTE, action="moved", name="tray")
    steps = [
        *at(7, "lotion", 0, 3, 18, 22),
        *at(7, "toilet_paper", 0.1, 22.1),
        *at(8, "tray", 0, 1, 33, 40),
        *at(9, "bp_monitor", 0, 1, 7, 8),
        *at(10, "bp_monitor", 0, 1, 5, 6),
        *at(11, "glucometer", 50, 51, 55, 56),
        *at(12, "tray", 0, 45),
        eaten_in_place,
        *at(15, "glucometer", 0, 120),  # Forgotten.
        *at(18, "tray", 0, 35),  # Left untouched.
    ]
    assert [(start // HOUR, name) for start, _, name in spans(run(PRESET_RULES, steps))] == [
        (7, "hygiene"),
        (8, "feeding"),
        (9, "blood_pressure"),
        (10, "blood_pressure"),
        (11, "glucose"),
        (12, "feeding"),
    ]


@given(st.lists(st.integers(0, 2000), unique=True, max_size=30))
def test_every_handling_is_told_once_and_spells_are_counted(times):
    steps = used("cuff", *sorted(times))
    found = run([rule()], steps)
    told = [step.time for spell in found.activities + found.handlings for step in spell.steps]
    assert sorted(told) == sorted(times)
    assert count_appearances(steps) == math.ceil(len(times) / 2)


def test_the_estimated_timeout_is_mean_duration_over_appearances():
    assert estimate_timeout([(300, 2), (500, 2), (100, 0)]) == 200
    assert estimate_timeout([]) is None
