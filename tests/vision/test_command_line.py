import json
import subprocess
import sys

from monitoring.cli import main
from tests.vision.video.films import film, room
from vision.scene import parse_scene


def test_each_video_gets_a_line_in_order_and_a_bad_one_harms_no_other(tmp_path):
    good = film(tmp_path / "ch1_20260304150607.mp4", lambda _: room(), 2)
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "scene.json").write_text('{"timezone": "Europe/Paris"}')
    script = (
        "import sys; from monitoring.cli import main; status = main(); "
        "assert 'django' not in sys.modules; sys.exit(status + 10)"
    )
    arguments = ["analyse", "--json", "--scene", "scene.json", "notes.mp4", good.name]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    bad, result = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, list(bad)) == (11, ["file", "error"])
    assert (result["file"], result["seconds"], result["falls"]) == (good.name, 1.9, [])
    assert result["started_at"] == "2026-03-04T15:06:07+01:00"


def test_the_table_shows_what_was_not_seen_and_a_name_as_it_is(tmp_path, capsys):
    video = film(tmp_path / "[red].mp4", lambda _: room() * 0, 3)
    assert main(["analyse", str(video)]) == 0
    printed = capsys.readouterr().out.replace("\n", "")
    assert "[red].mp4" in printed and "Not seen" in printed and "dark" in printed


def test_learn_prints_a_scene_file_and_names_a_video_that_it_could_not_read(tmp_path, capsys):
    video = str(film(tmp_path / "a.mp4", lambda _: room(), 2))
    (tmp_path / "scene.json").write_text('{"timezone": "Europe/Paris"}')
    assert main(["learn", "--scene", str(tmp_path / "scene.json"), video, "gone.mp4", video]) == 1
    printed = capsys.readouterr()
    assert str(parse_scene(printed.out.encode()).timezone) == "Europe/Paris"
    assert "gone.mp4: The file cannot be read" in printed.err


def test_a_misspelt_scene_stops_the_command_with_the_cause(tmp_path, capsys):
    (tmp_path / "scene.json").write_text('{"rest_zone": []}')
    assert main(["analyse", "--scene", str(tmp_path / "scene.json"), "a.mp4"]) == 2
    assert "rest_zone" in capsys.readouterr().err
