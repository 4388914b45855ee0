"""The `wardlight` command. `analyse` and `learn` need no database; the rest are Django's."""

import argparse
import os
import sys
from pathlib import Path

_ELSEWHERE = """\
other commands:
  serve      run the web application and its workers
  import     add an archive of recordings to a camera
  backup     save a home's data
  restore    bring a backup back
Any other Django management command works too: `wardlight help` lists them."""
_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for name in _THREAD_SETTINGS:  # Before NumPy loads. Work scales by process, not by thread.
        os.environ.setdefault(name, "1")
    if arguments and arguments[0] not in ("analyse", "analyze", "learn", "-h", "--help"):
        from django.core.management import execute_from_command_line

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "monitoring.settings")
        execute_from_command_line(["wardlight", *arguments])
        return 0
    options = _parser().parse_args(arguments)

    from monitoring.terminal import commands
    from vision.errors import VisionError

    try:
        if options.command == "learn":
            return commands.learn(options.videos, options.scene)
        return commands.analyse(options.videos, options.scene, options.json)
    except VisionError as error:
        print(f"wardlight: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wardlight",
        description="Falls and care activities from nursing-home room cameras.",
        epilog=_ELSEWHERE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    analyse = commands.add_parser(
        "analyse", aliases=["analyze"], help="report postures, falls and care in each video"
    )
    analyse.add_argument("--json", action="store_true", help="one JSON object a video")
    learn = commands.add_parser("learn", help="print a scene file learned from a camera's videos")
    for command in (analyse, learn):
        command.add_argument("--scene", type=Path, help="the camera's scene file")
        command.add_argument("videos", nargs="+", metavar="VIDEO")
    return parser


if __name__ == "__main__":
    sys.exit(main())
