"""Times the pages and the API's lists over a year of data.

    WARDLIGHT_DATA_DIR=bench python -m benchmarks.pages --rooms 10 --while-analysing

It fills the database if that is empty, and refuses one that holds a real home.
"""

import argparse
import html
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path

import monitoring.wsgi  # noqa: F401  Sets Django up as the web server does.

# isort: split

from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from activities.api.tokens import issue_token
from activities.models import ApiToken, Event
from activities.services.footage.intake import take_file
from activities.ward.glances import renew_all
from benchmarks import year
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Camera
from vision.synthetic import stories

AFTER_A_CHANGE = "?changed"  # The board then works out one unit's rooms again.
API_LISTS = ("activities", "falls", "alerts", "recordings", "frame-indexes", "cameras")


def addresses(client: Client) -> dict[str, str]:
    today = timezone.localdate()
    yesterday, long_ago = today - timedelta(days=1), today - timedelta(days=300)
    latest = Event.objects.filter(room=1, end__lt=timezone.now()).order_by("-end")
    day = f"/rooms/1/?date={yesterday}"
    strip = re.search(r'/cameras/1/strip[^"]+', client.get(day).text)
    assert strip
    return {
        "sign-in page": "/login/",
        "board": "/",
        "board, after a change": f"/{AFTER_A_CHANGE}",
        "alerts' poll": "/alerts/now/",
        "room's day": day,
        "room's day, 300 days ago": f"/rooms/1/?date={long_ago}",
        "resident's day": f"/residents/1/timeline/?date={yesterday}",
        "activity": latest.filter(kind="care")[0].get_absolute_url(),
        "fall": latest.filter(kind="fall")[0].get_absolute_url(),
        "falls": "/falls/",
        "search: blood pressure": "/search/?q=blood+pressure",
        "search: a room's week": "/search/?q=vital+signs+room+2+last+week",
        "search: 300 days ago": f"/search/?q=meals+{long_ago}",
        "care": "/care/",
        "care plan": "/residents/1/plan/",
        "resident's weeks": "/residents/1/report/",
        "handover": "/handover/",
        "residents": "/residents/",
        "recordings": "/footage/",
        "status": "/status/",
        "storage": "/storage/",
        **{f"API: {name}": f"/api/v1/{name}/" for name in API_LISTS},
        "API: search": "/api/v1/activities/?q=BP+yesterday",
        "day's strip": html.unescape(strip.group()),
    }


def measure(client: Client, address: str, repeats: int) -> tuple[list[float], int]:
    queries: list[str] = []

    def note(execute: Callable[..., object], sql: str, *rest: object) -> object:
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        assert client.get(address).status_code == 200, address
    took = []
    for _ in range(repeats):
        cache.clear()
        if address.endswith(AFTER_A_CHANGE):
            log.record(None, log.Action.CHANGE, "A change", unit_id=1)
        began = time.perf_counter()
        client.get(address)
        took.append(1000 * (time.perf_counter() - began))
    return took, len(queries)


@contextmanager
def analysing() -> Iterator[None]:
    camera = Camera.objects.latest("pk")
    start = camera.recordings.earliest("start").start - timedelta(days=1)
    with tempfile.TemporaryDirectory() as folder:
        video = stories.blood_pressure().render(Path(folder, "care.mp4"))
        for minute in range(200):
            take_file(camera, video, video.name, "archive", start=start + timedelta(minutes=minute))
    work = "from activities.services.footage.worker import drain; drain()"
    with subprocess.Popen([sys.executable, "-m", "django", "shell", "-v0", "-c", work]) as worker:
        time.sleep(5)
        yield
        assert worker.poll() is None, "The worker ran out of footage before the pages were timed."
        worker.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--only", default="", help="only the pages whose names hold this")
    parser.add_argument("--while-analysing", action="store_true", help="with a worker writing")
    options = parser.parse_args()
    call_command("migrate", verbosity=0)
    if User.objects.exclude(password__startswith="!").exists():
        sys.exit("This database holds a real home. Give the benchmark an empty one.")
    if not User.objects.exists():
        year.fill(options.rooms, options.days)
    user = User.objects.get(username="supervisor")
    token = issue_token(ApiToken(user=user, name="benchmark"))
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(f"{connection.vendor}, {Camera.objects.count()} rooms, {Event.objects.count()} events")
    print(f"{'':26}median ms   p95 ms  x sign-in  queries")
    with analysing() if options.while_analysing else nullcontext():
        floor = 0.0
        for name, address in addresses(client).items():
            if floor and options.only not in name:
                continue
            renew_all()  # As the alert worker does every 15 s.
            took, queries = measure(client, address, options.repeats)
            median, p95 = (
                statistics.median(took),
                statistics.quantiles(took, n=20, method="inclusive")[-1],
            )
            floor = floor or median
            print(f"{name:26}{median:9.0f}{p95:9.0f}{median / floor:11.1f}{queries:9}", flush=True)


if __name__ == "__main__":
    main()
