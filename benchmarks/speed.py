"""CPU time and peak memory of `wardlight analyse`, beside merely decoding the same video.

    python -m benchmarks.speed [--scene SCENE.json] [--dvr-scan COMMAND] VIDEO_OR_FOLDER...

Every command is a process of its own on one thread, and its start-up is counted.
"""

import argparse
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from vision.errors import UnreadableVideo
from vision.video import probe

DECODE = """
import av, sys
with av.open(sys.argv[1]) as file:
    file.streams.video[0].cctx.thread_count = 1
    for _ in file.decode(video=0):
        pass
"""
# Its cheapest useful scan: every third frame, a quarter of the width, nothing written.
DVR_SCAN_OPTIONS = ["--scan-only", "--frame-skip", "2", "--downscale-factor", "4", "--quiet"]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    megabytes: float


def cost_of(command: list[str]) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def measure(video: Path, scene: Path | None, dvr_scan: list[str] | None) -> str:
    seconds = probe(video).seconds
    peers = {"decoding": cost_of([sys.executable, "-c", DECODE, str(video)])}
    if dvr_scan:
        peers["DVR-Scan"] = cost_of([*dvr_scan, *DVR_SCAN_OPTIONS, "--input", str(video)])
    options = ["--scene", str(scene)] if scene else []
    ours = cost_of(
        [sys.executable, "-m", "monitoring.cli", "analyse", "--json", *options, str(video)]
    )
    ratios = [
        f"{cost.cpu_seconds / ours.cpu_seconds:.2f}x {name} ({cost.cpu_seconds:.1f} CPU s)"
        for name, cost in peers.items()
    ]
    return (
        f"{seconds:.0f} s of video in {ours.cpu_seconds:.1f} CPU s and {ours.megabytes:.0f} MB; "
        f"{seconds / ours.cpu_seconds:.0f}x real time; {'; '.join(ratios)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="VIDEO_OR_FOLDER")
    parser.add_argument("--scene", type=Path)
    parser.add_argument("--dvr-scan", type=shlex.split, metavar="COMMAND")
    options = parser.parse_args()
    for path in options.paths:
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
        for video in files:
            try:
                line = measure(video.absolute(), options.scene, options.dvr_scan)
            except (UnreadableVideo, subprocess.CalledProcessError) as error:
                line = f"skipped. {error}"
            print(f"{video}: {line}", flush=True)


if __name__ == "__main__":
    main()
