"""A zone is edited while someone lies quite still in it."""

import pytest

from tests.vision.people.rooms import hold, watcher_of
from vision.people import PeopleState
from vision.scene import RestZone, Scene
from vision.state import pack, unpack
from vision.synthetic import Script, room_scene

BED = room_scene().rest_zones[0].polygon
DRAWN = Scene(rest_zones=[RestZone(name="bed", polygon=BED)])
LEARNED = Scene(rest_zones=[RestZone(polygon=BED, confirmed=False)])
REJECTED = Scene(learned={"rejected_zones": [BED]})


@pytest.mark.parametrize(
    ("before", "after", "still_open"),
    [
        (LEARNED, DRAWN, ["in_bed"]),
        (Scene(), DRAWN, ["in_bed"]),
        (LEARNED, REJECTED, ["fall", "out_of_bed"]),
    ],
)
def test_the_edit_counts_without_waiting_for_them_to_move(before, after, still_open):
    script = Script()
    script.person(at="in_bed")
    state = pack(hold(watcher_of(before), script.picture(0), 0, 8).state)
    found = hold(watcher_of(after, unpack(state, PeopleState)), script.picture(0), 10, 20).take()
    spells = found.falls + found.concerns + found.presences
    assert [getattr(spell, "kind", "fall") for spell in spells if spell.open] == still_open
