import av
import cv2
import numpy as np
import pytest

from vision.scene import load_scene
from vision.synthetic import OBJECTS, Script, stories


def changed(script, time):
    return cv2.absdiff(script.picture(time), Script().picture(0)).max(axis=2) > 40


def test_a_rendered_file_is_h264_with_a_keyframe_every_two_seconds(fall_clip):
    with av.open(str(fall_clip.path)) as container:
        codec = container.streams.video[0].cctx
        assert (codec.name, codec.width, codec.height) == ("h264", 640, 360)
        packets = [packet for packet in container.demux() if packet.size]
        keyframes = [packet.pts * packet.time_base for packet in packets if packet.is_keyframe]
    assert (len(packets), keyframes) == (150, list(range(0, 15, 2)))


def test_a_figure_is_upright_before_its_fall_and_flat_after_it():
    script = stories.fall()
    start = script.truth()["falls"][0]["start"]
    (*_, standing_width, standing_height), (*_, lying_width, lying_height) = (
        cv2.boundingRect(changed(script, time).astype(np.uint8)) for time in (start - 1.2, start)
    )
    assert standing_height > 2 * standing_width
    assert lying_width > 1.5 * lying_height


def test_the_room_is_as_it_was_once_the_carer_has_left_with_the_kit():
    script = stories.care("hygiene")
    assert changed(script, script.truth()["activities"][0]["start"]).any()
    assert not changed(script, script.seconds).any()


def test_frames_are_noisy_but_the_same_for_the_same_seed():
    first, again = ([picture for _, picture in Script(0.2).frames()] for _ in range(2))
    assert np.array_equal(first, again)
    assert 0.5 < cv2.absdiff(*first).mean() < 3


def test_the_demo_holds_all_four_activities_and_one_fall_that_ends():
    truth = stories.demo().truth()
    names = {activity["name"] for activity in truth["activities"]}
    assert names == {"blood_pressure", "glucose", "feeding", "hygiene"}
    assert [fall["end"] < truth["seconds"] for fall in truth["falls"]] == [True]


def test_the_scene_file_has_three_pictures_of_each_object(scene_file):
    objects = load_scene(scene_file).objects
    assert {
        thing.name: sum(map(bool, map(cv2.haveImageReader, map(str, thing.pictures))))
        for thing in objects
    } == dict.fromkeys(OBJECTS, 3)


def test_an_impossible_move_names_its_cause():
    with pytest.raises(ValueError, match="No tray is on the table"):
        Script().person().take("tray")
    with pytest.raises(ValueError, match="There is no 'kettle'"):
        Script().person().put_down("kettle")
