"""Keeps a set of processes running, and leaves none behind."""

import logging
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from types import TracebackType
from typing import Self

STOP_SECONDS = 4  # Then they are killed, which loses nothing: jobs resume from their last chunk.
RESTART_SECONDS = 2

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, commands: list[list[str]]) -> None:
        self._commands = commands
        self._children: list[subprocess.Popen[bytes]] = []
        self._once: list[subprocess.Popen[bytes]] = []
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self._stopping.set())
        self._children = [self._start(command) for command in self._commands]
        return self

    def start_once(self, command: list[str]) -> None:
        """It is stopped with the others, but not restarted."""
        self._once.append(self._start(command))

    def run_until(self, done: Callable[[], bool] = lambda: False) -> bool:
        """Restart whatever dies until `done`. False means that we were told to stop first."""
        last_restart = 0.0
        while not self._stopping.wait(0.25):
            if done():
                return True
            if time.monotonic() - last_restart < RESTART_SECONDS:
                continue
            for place, child in enumerate(self._children):
                if child.poll() is not None:
                    name = self._commands[place][-1]
                    logger.warning("The %s process ended (%s). Restarting it.", name, child.poll())
                    self._children[place] = self._start(self._commands[place])
                    last_restart = time.monotonic()
        return False

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        children = self._children + self._once
        for child in children:
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            try:
                child.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    @staticmethod
    def _start(command: list[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, stdin=subprocess.DEVNULL)
