import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import requests
from django.core.management import CommandError

from monitoring.serving import web
from tests.support.site import WARDLIGHT, environment, serving, wait_for

ROOT = Path(__file__).parents[2]


def is_healthy(site, **options):
    return requests.get(f"{site.url}/health/", **options).status_code == 200


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("http://127.0.0.1:8000", ("127.0.0.1", 8000)),
        ("https://localhost:8443", ("127.0.0.1", 8443)),
        ("https://wardlight.example", ("0.0.0.0", 443)),
    ],
)
def test_only_a_network_address_opens_it_to_the_network(settings, url, address):
    settings.SITE_URL, settings.USES_HTTPS = url, url.startswith("https")
    assert web.listening_address() == address


@pytest.mark.parametrize("url", ["http://wardlight.example", "wardlight.example"])
def test_a_network_is_never_served_without_https(settings, url):
    settings.SITE_URL = url
    with pytest.raises(CommandError, match="https://"):
        web.listening_address()


def test_it_serves_restarts_a_dead_worker_and_leaves_no_process_behind(tmp_path):
    with serving(tmp_path) as site:
        assert "Create admin" in requests.get(site.link).text
        wait_for(lambda: is_healthy(site))

        def workers():
            children = psutil.Process(site.process.pid).children()
            commands = {child: child.as_dict(["cmdline"], [])["cmdline"] for child in children}
            return {child for child in children if commands[child][-1:] == ["video"]}

        [first] = workers()
        first.kill()
        first.wait(30)
        wait_for(workers)

        again = [WARDLIGHT, "serve", f"--port={site.url.rpartition(':')[2]}"]
        refused = subprocess.run(again, env=environment(tmp_path / "data"), capture_output=True)
        assert b"already running" in refused.stderr

        family = psutil.Process(site.process.pid).children(recursive=True)
        site.process.terminate()
        assert site.process.wait(20) == 0
        assert not psutil.wait_procs(family, timeout=2)[1]


@pytest.mark.slow
def test_the_wheel_serves_https_outside_the_checkout_and_stops_on_ctrl_c(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "data", "tests", "docs"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", tmp_path / "installed", source], check=True)
    shutil.rmtree(source)
    with serving(
        tmp_path,
        command=[tmp_path / "installed/bin/wardlight"],
        PYTHONPATH=str(tmp_path / "installed"),
        WARDLIGHT_URL="https://localhost",
    ) as site:
        trusted = {"verify": site.printed(r"\S+authority.crt")}
        welcome = requests.get(site.link, **trusted)
        assert "Create admin" in welcome.text
        assert "Secure" in welcome.headers["Set-Cookie"]
        assert requests.get(f"{site.url}/static/css/base.css", **trusted).ok
        wait_for(lambda: is_healthy(site, **trusted))

        family = psutil.Process(site.process.pid).children(recursive=True)
        os.killpg(site.process.pid, signal.SIGINT)
        assert site.process.wait(20) == 0
        assert not psutil.wait_procs(family, timeout=2)[1]
        assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("url", "bind"),
    [
        ("https://ward.example.org:port", ""),
        ("https://ward.example.org:99999", ""),
        ("https://ward.example.org", "0.0.0.0"),
        ("https://ward.example.org", "0.0.0.0:99999"),
    ],
)
def test_a_mistyped_address_is_refused_by_its_name(settings, monkeypatch, url, bind):
    settings.SITE_URL, settings.USES_HTTPS = url, True
    monkeypatch.setenv("WARDLIGHT_BIND", bind)
    with pytest.raises(CommandError, match="WARDLIGHT_BIND" if bind else "WARDLIGHT_URL"):
        web.listening_address()
