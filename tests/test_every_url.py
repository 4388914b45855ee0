"""Walks every URL as a stranger, as each role and as another unit's supervisor."""

from datetime import timedelta

import pytest
from django.core.cache import cache as rate_limits
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from activities import models
from activities.api.tokens import issue_token
from monitoring.accounts.models import Role
from monitoring.facility.models import ObjectTemplate
from tests.support.pipeline import set_up
from tests.support.records import fill

PUBLIC = "health login sign-in-link"
# The least role for each URL, by what its key names. `-` takes no key.
ACCESS = {
    Role.STAFF: {
        "-": """activity-add alerts alerts-now alerts-take-routine api-docs api-schema api-status
            board board-rooms care fall-add falls handover logout password-change recordings
            residents search session status try-video
            api-activities-list api-alerts-list api-cameras-list api-falls-list
            api-frame-indexes-list api-object-templates-list api-recordings-list
            api-residents-list api-rooms-list api-zones-list""",
        "activity": """activity activity-correct activity-next api-activities-confirm
            api-activities-detail api-activities-reject""",
        "alert": """alert alert-attend alert-close alert-take api-alerts-close api-alerts-detail
            api-alerts-take""",
        "absence": "absence",
        "camera": """api-cameras-detail api-cameras-scene camera-clip camera-picture camera-strip
            playback""",
        "due": "due-answer",
        "fall": "api-falls-detail api-falls-review fall",
        "index": "api-frame-indexes-detail",
        "recording": "api-recordings-detail recording",
        "resident": """absence-add api-residents-detail care-plan resident resident-report
            resident-timeline""",
        "room": "api-rooms-detail api-rooms-gaps room-pause room-timeline",
        "template": "api-object-templates-detail",
        "trial": "trial trial-clip trial-delete trial-picture",
        "zone": "api-zones-detail",
    },
    Role.SUPERVISOR: {
        "-": "api-tokens log resident-add resident-import search-csv storage",
        "camera": "camera camera-reanalyse clear-viewing upload uploaded",
        "camera_zone": "zone-settle",
        "fall": "fall-release",
        "hold": "hold-export hold-release",
        "line": "plan-line plan-line-stop",
        "recording": "api-recordings-start recording-start",
        "resident": "holds plan-copy plan-line-add resident-edit stay-add",
        "room": "room-test-alert",
        "stay": "consent-give consent-withdraw stay-delete stay-edit",
        "token": "api-token-revoke",
    },
    Role.ADMIN: {
        "-": """activity-type-add activity-types alert-channel-add alert-channels home-settings
            object-add objects objects-try room-add setup unit-add units user-add users""",
        "activity_type": "activity-type activity-type-delete activity-type-estimate",
        "camera": """camera-delete camera-edit camera-editor camera-home-rules camera-test
            object-crop scene-export scene-import""",
        "channel": "alert-channel alert-channel-delete alert-channel-test",
        "picture": "object-picture object-picture-delete",
        "room": "camera-add room-delete room-edit room-setup",
        "template": "api-object-templates-pictures object object-delete",
        "unit": "unit-delete unit-edit",
        "user": "user-edit user-unlock",
    },
}
URLS = {
    name: (role, key)
    for role, by_key in ACCESS.items()
    for key, names in by_key.items()
    for name in names.split()
}
SHARED_BY_ALL_UNITS = ("-", "template")


def names_in(patterns):
    for pattern in patterns:
        yield from (
            names_in(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]
        )


def test_every_url_is_known():
    assert sorted(names_in(get_resolver().url_patterns)) == sorted([*URLS, *PUBLIC.split()])


@pytest.fixture
def keys(ward, scene_file):
    rate_limits.clear()
    set_up(ward.camera, scene_file)
    made, template = fill(ward), ObjectTemplate.objects.first()
    start = made.fall.start.replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(days=2)
    line = models.PlanLine.objects.create(resident=ward.resident, start=start - timedelta(days=2))
    rows = vars(made) | vars(ward) | {
        "absence": models.Absence.objects.create(resident=ward.resident, start=start),
        "activity_type": made.activity.activity_type,
        "channel": models.AlertChannel.objects.create(name="None", address="not an address"),
        "line": line,
        "picture": template.pictures.first(),
        "template": template,
        "token": models.ApiToken.objects.create(user=ward.supervisor, name="Hers", digest="x"),
        "trial": models.Trial.objects.create(owner=ward.staff, name="mine.mp4"),
        "user": ward.staff,
    }  # fmt: skip
    return {name: [row.pk] for name, row in rows.items()} | {
        "-": [],
        "camera_zone": [ward.camera.pk, made.zone.pk],
        "due": [line.pk, int(start.timestamp())],
    }


def replies(user, keys):
    """Each URL's replies to GET and POST, none of which leaves a change behind."""
    client = Client()
    if user:
        token = issue_token(models.ApiToken(user=user, name="walk", read_only=False))
        client = Client(headers={"Authorization": f"Bearer {token}"})
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    cookies = client.cookies.output()
    for name, (_, key) in URLS.items():
        found = []
        for send in (client.get, client.post):
            with transaction.atomic():
                found.append(send(reverse(name, args=keys[key])))
                found[-1].body = found[-1].getvalue()
                transaction.set_rollback(True)
            client.cookies.load(cookies.replace("Set-Cookie: ", "").replace("\r\n", "; "))
        yield name, [reply for reply in found if reply.status_code != 405]


def is_sent_to_sign_in(reply):
    return reply.status_code == 401 or reply.get("Location", "").startswith("/login/?next=")


def test_a_stranger_gets_nothing(keys):
    reached = [name for name, got in replies(None, keys) if not all(map(is_sent_to_sign_in, got))]
    assert not reached


@pytest.mark.parametrize("who", ["staff", "supervisor", "admin"])
def test_each_role_gets_what_it_may_and_no_more(ward, keys, who):
    user, wrong = getattr(ward, who), {}
    for name, got in replies(user, keys):
        statuses = [reply.status_code for reply in got]
        if user.has_role(URLS[name][0]):
            right = statuses[0] != 403 and not any(map(is_sent_to_sign_in, got))
        else:
            right = set(statuses) == {403}
        if not right:
            wrong[name] = statuses
    assert not wrong


def test_another_units_supervisor_learns_nothing_of_the_resident(ward, keys):
    wrong = {}
    for name, got in replies(ward.outsider, keys):
        statuses = {reply.status_code for reply in got}
        leaks = any(word.encode() in reply.body for reply in got for word in ("Álvarez", "Garden"))
        if leaks or not (URLS[name][1] in SHARED_BY_ALL_UNITS or statuses <= {403, 404}):
            wrong[name] = statuses
    assert not wrong
