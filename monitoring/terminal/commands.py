"""`wardlight analyse` and `wardlight learn`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from tzlocal import get_localzone

from monitoring.terminal.results import describe
from vision.analyser import Analyser
from vision.errors import UnreadableVideo
from vision.findings import Findings
from vision.people import adapt
from vision.scene import Scene, load_scene
from vision.video import find_start, probe

_CHUNK_SECONDS = 600  # Findings that are not printed are let go this often.
_PAUSE_SECONDS = 60  # Put between videos to learn from, which need not follow one another.


def analyse(videos: list[str], scene_file: Path | None, as_json: bool) -> int:
    scene = load_scene(scene_file) if scene_file else Scene()
    status = 0
    for video in videos:
        result: dict[str, Any] = {"file": video}
        try:
            result |= _analyse_one(Path(video), scene)
        except UnreadableVideo as error:
            result["error"], status = str(error), 1
        if as_json:
            print(json.dumps(result), flush=True)
        else:
            from monitoring.terminal.table import print_table  # Rich is slow to import.

            print_table(result)
    return status


def learn(videos: list[str], scene_file: Path | None) -> int:
    analyser = Analyser(load_scene(scene_file.absolute()) if scene_file else Scene())
    status = 0
    for video in videos:
        origin = 0 if analyser.time is None else round(analyser.time) + _PAUSE_SECONDS
        try:
            _read(analyser, Path(video), origin, probe(Path(video)).seconds)
        except UnreadableVideo as error:
            print(f"wardlight: {video}: {error}", file=sys.stderr)
            status = 1
    if analyser.time is not None:
        print(adapt(analyser.learned()).model_dump_json(exclude_defaults=True))
    return status


def _analyse_one(path: Path, scene: Scene) -> dict[str, Any]:
    info = probe(path)
    analyser = Analyser(scene)
    found = _read(analyser, path, 0, info.seconds)
    start = find_start(path.absolute(), info, scene.timezone or get_localzone())
    return describe(found, info, start)


def _read(analyser: Analyser, path: Path, origin: float, seconds: float) -> Findings:
    """Read a whole file, and return its spells, all closed."""
    closed, start, more = Findings(), 0, True
    with _progress(path.name, seconds) as report:
        while more:
            more = analyser.read(path, origin, start, start + _CHUNK_SECONDS, report)
            start += _CHUNK_SECONDS
            found = analyser.take()
            for kind in fields(found):
                spells = getattr(found, kind.name)
                spells[:] = [spell for spell in spells if not getattr(spell, "open", True)]
            closed.extend(found)
    closed.extend(analyser.take(final=True))
    return closed


@contextmanager
def _progress(name: str, seconds: float) -> Iterator[Callable[[float], None] | None]:
    if not sys.stderr.isatty():
        print(f"Analysing {name!r}", file=sys.stderr)
        yield None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(name), total=seconds)
        yield lambda offset: bar.update(task, completed=offset)
