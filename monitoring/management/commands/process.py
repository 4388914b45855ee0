import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand, CommandError, call_command

from monitoring import heartbeats
from monitoring.celery import app
from monitoring.models import Heartbeat

Process = Heartbeat.Process
# Analysis is one job a process, so it never forks. Alerts wait on networks, so they use threads.
POOLS: dict[str, list[str]] = {
    Process.VIDEO: ["--pool=solo", "--concurrency=1"],
    Process.LIVE: ["--pool=solo", "--concurrency=1"],
    Process.ALERTS: ["--pool=threads", "--concurrency=12"],
}


class Command(BaseCommand):
    help = "Run one of the processes that `serve` runs together."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=["web", *Process.values])
        parser.add_argument(
            "--prepare", action="store_true", help="first fetch the model and migrate"
        )
        parser.add_argument(
            "--check", action="store_true", help="only tell whether it is running on this host"
        )

    def handle(self, name: str, prepare: bool, check: bool, **_: Any) -> None:
        if check:
            if not _is_running(name):
                raise CommandError(f"The {name} process is not running.")
        elif name == "web":
            self._serve_pages(prepare)
        else:
            heartbeats.keep_beating(name)
            _work(name)

    def _serve_pages(self, prepare: bool) -> None:
        from monitoring.serving import preparation, web

        server = web.WebServer()
        if prepare:
            preparation.prepare()
            self.stdout.write(preparation.greeting())
            self.stdout.flush()
        server.run()


def _work(name: str) -> None:
    if name == Process.RECORDER:
        call_command("record")
    elif name == Process.BEAT:
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
    else:
        # Celery's warning about root is about pickled messages, which it does not accept here.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", f"--queues={name}", *POOLS[name], *alone])


def _is_running(name: str) -> bool:
    if name == "web":
        from monitoring.serving.web import is_listening

        return is_listening()
    return heartbeats.running().filter(process=name, host=socket.gethostname()).exists()
