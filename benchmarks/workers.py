"""What the workers cost, how they scale, and how many live cameras they hold.

    python -m benchmarks.workers cost VIDEO [--scene SCENE.json] [--repeat N]
    python -m benchmarks.workers scale VIDEO [--scene SCENE.json]
    python -m benchmarks.workers live QUIET BUSY [--cameras 8 16] [--importing VIDEO]

Each run makes an installation of its own, on SQLite, with real Celery workers. `cost` and `scale`
cut the video into one-minute files and import them shuffled. `live` needs `mediamtx` on the PATH.
"""

# ruff: noqa: E402  # Django must be set up before its models are imported.

import argparse
import atexit
import math
import os
import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path

FOLDER = Path(tempfile.mkdtemp(prefix="wardlight-benchmark-"))
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
os.environ |= {"WARDLIGHT_DATA_DIR": str(FOLDER), "DATABASE_URL": "", "REDIS_URL": ""}
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.environ["DJANGO_SETTINGS_MODULE"] = "monitoring.settings"

import av
import django
import psutil

django.setup()

from django.core.management import call_command
from django.db.models import Max, Sum
from django.db.models.functions import Length
from django.utils import timezone

from activities.models import Checkpoint, Coverage, Event, Job, Recording, Stretch
from activities.services.footage.sweep import sweep
from benchmarks.speed import cost_of
from monitoring.facility.models import Camera, Room, Unit
from monitoring.facility.presets import furnish_new_home
from monitoring.serving import broker
from tests.support import pipeline
from tests.support.processes import Processes, StreamServer
from vision.synthetic import Script
from vision.video import probe

FILE_SECONDS = 60
DEADLINE_SECONDS = 10
FAR_FUTURE = datetime(2999, 1, 1, tzinfo=UTC)


def add_camera(scene: Path | None = None, **fields: str) -> Camera:
    unit, _ = Unit.objects.get_or_create(name="Benchmark")
    room = Room.objects.create(unit=unit, name=str(Room.objects.count() + 1))
    camera = Camera.objects.create(room=room, **fields)
    if scene:
        pipeline.set_up(camera, scene)
    return camera


def minutes_of(video: Path) -> list[tuple[float, Path]]:
    """Cut at the first keyframe of each minute, as a recorder does."""
    starts: dict[int, float] = {}
    with av.open(str(video)) as file:
        for packet in file.demux(video=0):
            if packet.is_keyframe and packet.pts is not None:
                offset = packet.pts * packet.time_base
                starts.setdefault(int(offset // FILE_SECONDS), offset)
    edges = [*starts.values(), math.inf]
    return [
        (float(start), pipeline.cut(video, FOLDER / f"{number}.mp4", start, edges[number + 1]))
        for number, start in enumerate(edges[:-1])
    ]


def send(camera: Camera, files: list[tuple[float, Path]]) -> None:
    for start, path in random.Random(0).sample(files, len(files)):
        pipeline.upload(camera, path, pipeline.after(start), Recording.Source.ARCHIVE)


@contextmanager
def running() -> Iterator[Processes]:
    processes = Processes(FOLDER)
    try:
        yield processes
    finally:
        processes.stop()


def wait_until(done: Callable[[], object]) -> None:
    while not done():
        sweep()
        time.sleep(0.5)


def cpu_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def cost(video: Path, scene: Path | None, times: int) -> None:
    files, seconds = minutes_of(video), math.ceil(probe(video).seconds)
    options = ["--scene", str(scene)] if scene else []
    camera, began = add_camera(scene), time.process_time()
    send(camera, [(start + n * seconds, path) for n in range(times) for start, path in files])
    intake = time.process_time() - began
    # `wardlight analyse` does not adapt, so that job is held back, and then timed on its own.
    Job.objects.create(kind="adapt", subject=camera.pk, running=True, heartbeat=FAR_FUTURE)
    command = [sys.executable, "-m", "monitoring.cli", "analyse", *options, str(video)]
    with running() as processes, ThreadPoolExecutor() as pool:
        # Side by side, because a shared machine's speed drifts by more than they differ.
        beside = pool.submit(cost_of, command) if times == 1 else None
        worker = processes.wardlight("process", "video")
        wait_until(lambda: not Job.objects.filter(kind="video").exists())
        total = intake + cpu_seconds(worker.pid)
        Job.objects.update(running=False, due=timezone.now())
        wait_until(lambda: not Job.objects.exists())
        adapting = intake + cpu_seconds(worker.pid) - total
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    saved = Checkpoint.objects.aggregate(size=Sum(Length("state")))["size"] / 1e6
    print(f"{len(files) * times} files: {total:.1f} CPU s, of which intake took {intake:.1f}")
    print(f"That includes the worker's start-up. Adapting afterwards took {adapting:.1f} CPU s.")
    print(f"The worker's peak was {peak:.0f} MB. Its checkpoints hold {saved:.1f} MB.")
    print(
        "Events:", *(f"{what} {start:.0f}-{end:.0f} s;" for what, start, end in pipeline.events())
    )
    if beside:
        alone = beside.result().cpu_seconds
        print(f"`wardlight analyse` took {alone:.1f} CPU s: the workers cost {total / alone:.2f}x")


def scale(video: Path, scene: Path | None) -> None:
    files, taken = minutes_of(video), []
    for workers in (1, 2):
        for _ in range(2):
            send(add_camera(scene), files)
        with running() as processes:
            for _ in range(workers):
                processes.wardlight("process", "video")
            wait_until(Job.objects.filter(attempt__gt=0).exists)
            began = time.monotonic()
            wait_until(lambda: not Stretch.objects.exists())
            taken.append(time.monotonic() - began)
        Job.objects.all().delete()
    print(f"Two cameras' files took one worker {taken[0]:.1f} s, and two {taken[1]:.1f} s")
    print(f"Two workers give {taken[0] / taken[1]:.2f}x the throughput")


def film_fall() -> tuple[Path, float]:
    """A synthetic fall from an empty room to an empty room, at 1080p, and when it happens."""
    script, path = Script(), FOLDER / "fall.mp4"
    script.person().wait(10).walk_to("floor").fall().wait(12).get_up().leave().wait(2)
    with av.open(str(script.render(FOLDER / "small.mp4"))) as small, av.open(path, "w") as large:
        options = {"preset": "ultrafast", "g": "20"}
        stream = large.add_stream("libx264", 10, options, width=1920, height=1080)
        for frame in small.decode(video=0):
            frame.pict_type = av.video.frame.PictureType.NONE
            large.mux(stream.encode(frame))
        large.mux(stream.encode())
    return path, script.truth()["falls"][0]["start"]


def live(options: argparse.Namespace) -> None:
    fall, reaches_floor = film_fall()
    imported = minutes_of(options.importing) if options.importing else []
    for count in options.cameras:
        with running() as processes:
            server = StreamServer(processes)
            server.publish(repeat(options.quiet), "quiet")
            server.publish(repeat(options.busy), "busy")
            played = server.publish(repeat(fall), "fall")
            # The camera that sees the falls is one of the busy tenth.
            paths = (["fall"] + ["busy"] * (math.ceil(count / 10) - 1) + ["quiet"] * count)[:count]
            cameras = [add_camera(source="stream", stream_url=server.address(p)) for p in paths]
            worker = processes.wardlight("process", "live")
            recorder = processes.wardlight("record")
            if imported:
                for _ in range(4):
                    send(add_camera(), imported)
                processes.wardlight("process", "video")
            watch(cameras, [worker, recorder], played, reaches_floor, options.falls)
        Camera.objects.update(active=False)
        Stretch.objects.all().delete()
        Job.objects.all().delete()
        Recording.objects.update(growing=False)


def watch(
    cameras: list[Camera], processes: list, played: list[float], floor: float, falls: int
) -> None:
    seen = Coverage.objects.filter(camera__in=cameras).exclude(state="offline")
    ends = seen.values_list("camera").annotate(Max("end"))
    wait_until(lambda: len(ends.all()) == len(cameras))
    first = len(played)  # The first whole showing since every camera came in.
    wait_until(lambda: len(played) > first)
    began, used, lag = time.monotonic(), [cpu_seconds(each.pid) for each in processes], 0.0
    while len(played) <= first + falls:
        lag = max(lag, (timezone.now() - min(end for _, end in ends.all())).total_seconds())
        sweep()
        time.sleep(1)
    elapsed = time.monotonic() - began
    worker, recorder = (
        (cpu_seconds(each.pid) - before) / elapsed
        for each, before in zip(processes, used, strict=True)
    )
    stored = list(Event.objects.filter(room=cameras[0].room, kind="fall"))
    delays = [
        min(
            (
                event.created_at.timestamp() - start - floor
                for event in stored
                if abs(event.start.timestamp() - start - floor) < 5
            ),
            default=math.inf,
        )
        for start in played[first : first + falls]
    ]
    megabytes = psutil.Process(processes[0].pid).memory_info().rss / 1e6
    verdict = "held" if max(*delays, lag) <= DEADLINE_SECONDS else "not held"
    print(
        f"{len(cameras)} cameras, {verdict}: falls stored after "
        f"{', '.join(f'{delay:.1f}' for delay in delays)} s; no camera over {lag:.1f} s behind; "
        f"analysis {worker:.0%} of a core and {megabytes:.0f} MB; recorder {recorder:.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name in ("scale", "cost"):
        command = commands.add_parser(name)
        command.add_argument("video", type=Path)
        command.add_argument("--scene", type=Path)
    command.add_argument("--repeat", type=int, default=1, help="lay it end to end, for memory")
    command = commands.add_parser("live")
    command.add_argument("quiet", type=Path, help="H.264 of an empty room, played in a loop")
    command.add_argument("busy", type=Path, help="H.264 of people coming and going")
    command.add_argument("--cameras", type=int, nargs="+", default=[16])
    command.add_argument("--falls", type=int, default=3)
    command.add_argument("--importing", type=Path, metavar="VIDEO", help="import this meanwhile")
    options = parser.parse_args()

    call_command("migrate", verbosity=0)
    furnish_new_home()
    broker.start_afresh()
    if options.command == "cost":
        cost(options.video, options.scene, options.repeat)
    elif options.command == "scale":
        scale(options.video, options.scene)
    else:
        live(options)


if __name__ == "__main__":
    main()
