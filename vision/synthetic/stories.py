"""Ready-made scripts."""

from vision.synthetic.actor import Actor
from vision.synthetic.scene_file import KITS, TIMEOUT_SECONDS
from vision.synthetic.script import Script


def give_care(script: Script, carer: Actor, activity: str) -> Actor:
    """Bring the activity's kit, use it at the bed, put it back, and leave with it."""
    began, kit = carer.now, KITS[activity][-2:]
    for name in kit:
        carer.put_down(name)
    carer.walk_to("middle").wait(2).take(kit[0]).walk_to("bedside").bend(2)
    carer.put_down(kit[0]).walk_to("middle").wait(2)
    for name in kit:
        carer.take(name)
    script.label(activity, since=began)
    return carer.leave()


def empty(seconds: float = 10, light: float = 1.0) -> Script:
    return Script(seconds, light)


def fall(seconds: float = 15, light: float = 1.0, gets_up: bool = False) -> Script:
    """The resident walks in, is on the floor from 7 s, and stays down unless `gets_up`."""
    script = Script(seconds, light)
    resident = script.person().wait(0.7).walk_to("floor").fall()
    if gets_up:
        resident.wait_until(seconds - 5).get_up()
    return script


def care(activity: str, light: float = 1.0) -> Script:
    """One activity, by a carer alone in the room, in about 45 s."""
    script = Script(light=light)
    give_care(script, script.person("carer").wait(1), activity).wait(2)
    return script


def blood_pressure(light: float = 1.0) -> Script:
    return care("blood_pressure", light)


def demo() -> Script:
    """A rest on the bed with all four activities, a sit in the chair, and an attended fall."""
    script = Script()
    resident, carer = script.person(), script.person("carer")
    carer.wait_until(resident.wait(2).lie_on_bed().now + 2)
    for activity in ("hygiene", "blood_pressure", "glucose", "feeding"):
        give_care(script, carer, activity).wait(TIMEOUT_SECONDS / 2)
    resident.wait_until(carer.now - 6).sit_on_chair().wait(8).walk_to("floor").fall()
    carer.wait_until(resident.now + 14).walk_to("door").walk_to("middle").kneel(5)
    resident.wait_until(carer.now).get_up().wait(1).lie_on_bed()
    carer.wait_until(resident.now - 3).leave().wait(6)
    return script
