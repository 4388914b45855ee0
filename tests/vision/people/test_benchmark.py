import numpy as np

from benchmarks.people.__main__ import with_drawn_zones
from benchmarks.people.copies import write_video
from benchmarks.people.fitting.examples import lesson
from benchmarks.people.fitting.head import fit_patch_head
from benchmarks.people.fitting.rendered import render
from benchmarks.people.footage import read_clips
from benchmarks.people.scoring import Score
from tests.vision.people.rooms import falling
from vision.network import load_network
from vision.people import probe


def test_a_mirrored_copy_is_scored_and_a_fall_labelled_as_none_counts_as_a_miss(tmp_path):
    script, _ = falling()
    (tmp_path / "room").mkdir()
    (tmp_path / "room" / "scene.json").write_text("{}")
    write_video((script.picture(step / 5) for step in range(35)), tmp_path / "room" / "a.mp4")
    (tmp_path / "labels.csv").write_text(
        "name,scene,floor,onset,fallers,postures,licence\n"
        "a,room,yes,1.5,1,lie:3-7,MIT\n"
        "a,room,no,,,walk:3-7,MIT\n"
    )
    clips, score = read_clips(tmp_path), Score()
    [(_, found)] = with_drawn_zones(clips[:1], "mirrored")
    for clip in clips:
        score.add(clip, found)
    assert score.row() == ["1/1", "0/1", "50%", "50%"]


def test_a_head_fitted_on_rendered_figures_outlines_one_that_it_has_not_seen():
    random = np.random.default_rng(0)
    *lessons, (tokens, targets) = (
        lesson(random, render(random, [], close=True), load_network()) for _ in range(21)
    )
    person = probe.read(tokens.astype(np.float32), fit_patch_head(random, lessons, 60)).person
    seen = person.reshape(len(tokens), probe.FINE, -1, probe.FINE).mean(axis=(1, 3))
    assert np.corrcoef(seen.ravel(), targets[..., probe.MASK].mean(axis=2).ravel())[0, 1] > 0.5
