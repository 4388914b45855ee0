"""Renders the project's own footage, for the demo and the tests.

    script = Script()
    script.person("resident").walk_to("floor").fall().wait(8).get_up().lie_on_bed()
    script.person("carer").wait(20).put_down("tray").leave()
    script.render(folder / "room.mp4")
    script.truth()
    write_scene(folder)

`stories` holds ready-made scripts.
"""

from vision.synthetic import stories
from vision.synthetic.actor import PLACES, Actor
from vision.synthetic.scene_file import KITS, room_scene, write_scene
from vision.synthetic.script import FPS, Script
from vision.synthetic.things import OBJECTS

__all__ = [
    "FPS",
    "KITS",
    "OBJECTS",
    "PLACES",
    "Actor",
    "Script",
    "room_scene",
    "stories",
    "write_scene",
]
