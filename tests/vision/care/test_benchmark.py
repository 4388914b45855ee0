import json
import sys

from benchmarks import care
from vision.synthetic import stories, write_scene


def test_the_benchmark_finds_rendered_care_at_half_size(tmp_path, monkeypatch, capsys):
    story = stories.blood_pressure()
    story.render(tmp_path / "day.mp4")
    write_scene(tmp_path)
    truth = story.truth()
    truth["activities"].append({"name": "glucose", "start": 0, "end": 5})
    (tmp_path / "truth.json").write_text(json.dumps(truth))
    monkeypatch.setattr(sys, "argv", ["care", str(tmp_path), "--variants", "half"])
    care.main()
    printed = " ".join(capsys.readouterr().out.split())
    assert "missed glucose 0-5 s half activities found 1/2, invented 0" in printed
    assert "objects found 2/2, invented 0" in printed
