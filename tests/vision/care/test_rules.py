import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.care import PRESET_RULES, count_appearances, estimate_timeout
from vision.care.rules import MAX_STEPS, RECENT_SECONDS, RuleRunner, RulesState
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


def told(*events, rules=None):
    """Stirs as (time, line), moves and handlings, in the order in which they become known."""
    found = Findings()
    runner = RuleRunner(Scene(activities=rules or [rule()], slits=BOTH_LINES), RulesState(), found)
    for event in events:
        if isinstance(event, tuple):
            runner.note_stir(*event)
        elif event.name:
            runner.note_handling(event)
        else:
            runner.note_move(event)
    runner.advance(math.inf)
    return found


def to_bed(time):
    return Step(time=time, action="to_bed")


def story(text):
    """Such as "put_down cuff, moved cuff", ten seconds apart."""
    pairs = enumerate(part.split() for part in text.split(","))
    return [Step(time=10 * number, action=action, name=name) for number, (action, name) in pairs]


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


@pytest.mark.parametrize(("time", "count"), [(85, 0), (95, 1)])
def test_an_interaction_before_the_first_handling_counts_only_if_it_was_just_before(time, count):
    found = told((time, "table"), *used("cuff", 100, 110, 130, 140))
    assert len(found.activities) == count


def test_an_interaction_just_after_the_last_handling_counts():
    assert told(*used("cuff", 10, 20, 40, 50), (55, "table")).activities


def test_a_handling_known_late_is_matched_with_the_interaction_of_its_time():
    assert told((10, "table"), (100, "table"), *used("cuff", 10, 20, 40, 50)).activities


def test_a_handling_known_late_takes_its_place_in_time():
    first, *later = used("cuff", 10, 20, 40, 50)
    assert spans(told((10, "table"), *later, first)) == [(10, 50, "care")]


def test_the_story_has_the_moves_between_its_first_and_last_handling_in_order():
    first, *later = used("cuff", 10, 20, 40, 50)
    events = [to_bed(5), to_bed(12), to_bed(14), first, to_bed(25), *later, to_bed(55)]
    [activity] = told((10, "table"), *events).activities
    assert [step.time for step in activity.steps] == [10, 12, 14, 20, 25, 40, 50]


def test_moves_from_before_an_activity_do_not_crowd_out_its_own():
    first, *later = used("cuff", 250, 260, 280, 290)
    events = [*map(to_bed, range(MAX_STEPS)), first, to_bed(270), *later]
    assert to_bed(270) in told((250, "table"), *events).activities[0].steps


def test_moves_before_the_first_handling_that_is_told_are_left_out():
    rules = [rule(), rule("other", ["cuff", "pad"], min_objects=3)]
    events = [*used("cuff", 10, 20, 40, 50), to_bed(52), *used("pad", 55)]
    [handling] = told((10, "table"), *events, rules=rules).handlings
    assert handling.steps == used("pad", 55)


def test_an_object_is_put_back_once_for_each_time_that_it_was_taken():
    steps = story("taken cuff, moved cuff, put_down cuff, put_down cuff")
    [activity] = run([rule()], steps).activities
    assert [step.action for step in activity.steps] == ["taken", "moved", "put_back", "put_down"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("taken cuff, put_back cuff", 2),
        ("put_down cuff, taken cuff, taken cuff", 2),  # The second was there beforehand.
        ("moved cuff", 1),
        ("moved cuff, taken cuff", 1),
        ("moved soap, moved towel", 1),
        ("put_down tray, moved tray, moved tray, taken tray", 2),
        ("put_down soap, put_down towel, moved soap, moved towel", 4),
    ],
)
def test_appearances_are_the_spells_that_were_handled_and_the_uses_in_place(text, count):
    assert count_appearances(story(text)) == count


@pytest.mark.parametrize(("least", "count"), [(1, 1), (2, 1), (3, 0)])
def test_a_type_sets_how_many_appearances_it_needs(least, count):
    found = run([rule(min_appearances=least)], used("cuff", 10, 20, 40, 50))
    assert len(found.activities) == count


def test_an_activity_that_was_reported_is_not_withdrawn_by_a_handling_known_late():
    put_down, late, moved = story("put_down cuff, taken cuff, moved cuff")
    rules = [rule(objects=["cuff", "pad"], min_appearances=3)]
    nudge = Step(time=15, action="moved", name="pad")
    assert told((0, "table"), put_down, nudge, moved, late, rules=rules).activities


def test_handling_that_has_not_met_its_rule_is_not_reported_as_open():
    assert not run([rule()], used("cuff", 10, 40), until=41).activities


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


def test_strangers_handled_minutes_apart_are_separate_handlings():
    found = run([rule()], used("unknown", 10, 20, 200, 210))
    assert [(it.start, it.end) for it in found.handlings] == [(10, 20), (200, 210)]


def test_an_object_serves_every_type_that_names_it():
    found = run([rule(), rule("other")], used("cuff", 10, 20, 40, 50))
    assert spans(found) == [(10, 50, "care"), (10, 50, "other")]


@pytest.mark.parametrize("until", [100, math.inf])
def test_an_object_that_serves_no_activity_leaves_one_mark_though_two_types_name_it(until):
    found = run([rule(), rule("other", timeout_seconds=300)], used("cuff", 10, 20), until=until)
    assert [(it.start, it.end) for it in found.handlings] == [(10, 20)]


def test_two_activities_in_turn_leave_no_mark_for_a_slower_type_that_shares_their_object():
    slower = rule("other", ["cuff", "pad"], min_objects=2, timeout_seconds=300)
    steps = used("cuff", 10, 20, 40, 50, 100, 110, 130, 140) + used("unknown", 200)
    found = run([rule(), slower], steps)
    assert (len(found.activities), [it.start for it in found.handlings]) == (2, [200])


def test_an_activity_still_open_leaves_no_mark_for_a_quicker_type_that_shares_its_object():
    quicker = rule("other", ["cuff", "pad"], min_objects=2, timeout_seconds=30)
    found = run([rule(), quicker], used("cuff", 10, 20, 40, 50), until=85)
    assert ([it.open for it in found.activities], found.handlings) == ([True], [])


def test_endless_pacing_keeps_the_state_bounded():
    state = RulesState()
    runner = RuleRunner(Scene(activities=[rule()]), state, Findings())
    runner.note_handling(*used("cuff", 0))
    for time in range(4 * RECENT_SECONDS):
        runner.note_stir(time / 2, "table")
        runner.note_move(to_bed(time))
    assert max(len(state.stirs), len(state.moves)) <= RECENT_SECONDS
    assert len(state.episodes[0].moves) == MAX_STEPS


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
    times_told = [step.time for spell in found.activities + found.handlings for step in spell.steps]
    assert sorted(times_told) == sorted(times)
    assert count_appearances(steps) == math.ceil(len(times) / 2)


def test_the_estimated_timeout_is_mean_duration_over_appearances():
    assert estimate_timeout([(300, 2), (500, 2), (100, 0)]) == 200
    assert estimate_timeout([]) is None
