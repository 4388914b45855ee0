import os
import sys
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from monitoring.installation import sole_use_of
from monitoring.models import Heartbeat
from monitoring.serving import broker, web
from monitoring.serving.preparation import greeting, link_for, prepare
from monitoring.serving.supervisor import Supervisor

MANAGE = [sys.executable, "-P", "-m", "django"]
DEMO_FOLDER = "demo"
IN_DEMO_FOLDER = "WARDLIGHT_IN_DEMO_FOLDER"


class Command(BaseCommand):
    help = "Run the web server, the workers, the scheduler and the recorder, until Ctrl-C."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="run a demo home, kept apart")
        parser.add_argument("--port", type=int, help="the port to listen on (default: 8000)")
        parser.add_argument(
            "--workers",
            type=int,
            default=min(4, max(1, (os.cpu_count() or 1) - 1)),
            help="how many video workers to run (default here: %(default)s)",
        )

    def handle(self, demo: bool, port: int | None, workers: int, **_: Any) -> None:
        if workers < 1 or not (port is None or 0 < port < 65_536):
            raise CommandError("--workers must be 1 or more, and --port from 1 to 65535.")
        if changes := _settings_for(demo, port):
            # Settings are read once, at start-up, so start again under the new ones.
            again = [*MANAGE, "serve", f"--workers={workers}", *["--demo"] * demo]
            os.execve(sys.executable, again, os.environ | changes)

        web.check_port_is_free()
        with sole_use_of(settings.DATA_DIR):
            prepare()
            broker.start_afresh()
            names = ["web", *Heartbeat.Process.values, *["video"] * (workers - 1)]
            with Supervisor([[*MANAGE, "process", name] for name in names]) as supervisor:
                if supervisor.run_until(web.is_listening):
                    self._welcome(demo)
                    if demo:
                        supervisor.start_once([*MANAGE, "demo_footage"])
                    supervisor.run_until()

    def _welcome(self, demo: bool) -> None:
        invitation = ""
        if demo:
            from activities.demo import build_demo_home  # It loads the vision core.

            link = link_for(build_demo_home())
            invitation = f"Sign in to the demo (the link works once): {link}\n"
        self.stdout.write(f"{greeting()}\n{invitation}Ctrl-C stops it.")
        self.stdout.flush()


def _settings_for(demo: bool, port: int | None) -> dict[str, str]:
    changes = {}
    if demo and IN_DEMO_FOLDER not in os.environ:
        # The demo must never write to a real home's database, nor wake its workers.
        folder = str(settings.DATA_DIR / DEMO_FOLDER)
        changes = {"WARDLIGHT_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        changes[IN_DEMO_FOLDER] = "1"
    if port:
        site = urlsplit(settings.SITE_URL)
        changes["WARDLIGHT_URL"] = f"{site.scheme}://{site.hostname}:{port}"
    return changes
