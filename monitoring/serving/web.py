"""Where the web server listens, and with what."""

import os
import socket
from urllib.parse import SplitResult, urlsplit

from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from gunicorn.app.base import BaseApplication

from monitoring.serving.certificate import certificate_files

LOOPBACK = ("127.0.0.1", "localhost")


def listening_address() -> tuple[str, int]:
    site = urlsplit(settings.SITE_URL)
    if site.scheme not in ("http", "https") or not site.hostname or site.path or _port(site) == 0:
        raise CommandError("WARDLIGHT_URL must look like https://wardlight.example.org:8443.")
    is_local = site.hostname in LOOPBACK
    if not is_local and not settings.USES_HTTPS:
        raise CommandError(
            "WARDLIGHT_URL must begin with https:// to serve a network: "
            "passwords and pictures of bedrooms would cross it unprotected."
        )
    if bind := os.environ.get("WARDLIGHT_BIND"):
        if not (port := _port(urlsplit(f"//{bind}"))):
            raise CommandError("WARDLIGHT_BIND must look like 0.0.0.0:8443.")
        return bind.rpartition(":")[0], port
    usual_port = 443 if settings.USES_HTTPS else 80
    return "127.0.0.1" if is_local else "0.0.0.0", site.port or usual_port


def _port(address: SplitResult) -> int | None:
    """0 for one that is no port."""
    try:
        return address.port
    except ValueError:
        return 0


def check_port_is_free() -> None:
    host, port = listening_address()
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}:{port} ({os.strerror(error.errno or 0)}). "
            "Is Wardlight already running? --port chooses another port."
        ) from error


def is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(listening_address()) == 0


class WebServer(BaseApplication):
    def load_config(self) -> None:
        options: dict[str, object] = {
            "bind": "{}:{}".format(*listening_address()),
            "workers": 2,
            "threads": 8,  # An upload holds a thread for as long as it takes.
            "worker_class": "gthread",
            "preload_app": True,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        if settings.USES_HTTPS:
            options["certfile"], options["keyfile"] = map(str, certificate_files())
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        from monitoring.wsgi import application

        connections.close_all()  # A connection must not cross the fork.
        return application
