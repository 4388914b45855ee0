"""The preset rules, on pictures of the synthetic room, with the waits that real care has."""

import numpy as np
import pytest

from vision.care import PRESET_RULES, CareWatcher
from vision.network import load_network
from vision.scene import load_scene
from vision.synthetic import Script, write_scene
from vision.video.frame import Frame

MINUTE, HOUR = 60, 3600
BUSY_STEP_SECONDS = 0.5
SETTLING_SECONDS = 3


def test_a_morning_of_real_durations_is_two_blood_pressures_and_a_meal(tmp_path):
    script = Script()
    carer, times = script.person("carer"), {0.0}

    def visit(at, name, bedside=False):
        """Bring the object, or fetch it. The room is seen closely only while someone is in it."""
        carer.wait_until(at)
        fetching = any(placing.name == name for placing in script.table.standing(at))
        carer.take(name) if fetching else carer.put_down(name)
        if bedside:
            carer.walk_to("bedside").bend(1)
        times.update(np.arange(at, carer.leave().now + SETTLING_SECONDS, BUSY_STEP_SECONDS))

    care = [
        ("blood_pressure", "bp_monitor", (1, 2, 8, 9)),
        ("blood_pressure", "bp_monitor", (61, 62, 66, 67)),
        ("feeding", "tray", (90, 91, 121, 125)),
    ]
    for _, name, minutes in care:
        for number, minute in enumerate(minutes):
            visit(minute * MINUTE, name, bedside=name == "bp_monitor" and number == 1)
    times.update(range(0, 3 * HOUR, 5 * MINUTE))

    scene = load_scene(write_scene(tmp_path))
    kit = [thing for thing in scene.objects if thing.name in ("bp_monitor", "tray")]
    scene = scene.model_copy(update={"activities": PRESET_RULES, "objects": kit})
    watcher = CareWatcher(scene, load_network())
    for time in sorted(times):
        frame = Frame.of(float(time), script.picture(time))
        watcher.see(frame, np.zeros(frame.small.shape[:2], np.uint8))

    found = watcher.take()  # Not final: the timeouts themselves must close them.
    assert [
        (it.name, (it.start / MINUTE, it.end / MINUTE), it.open) for it in found.activities
    ] == [
        (activity, pytest.approx((minutes[0], minutes[-1]), abs=0.2), False)
        for activity, _, minutes in care
    ]
    assert not found.handlings
