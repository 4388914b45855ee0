"""Runs the real analyser over a little footage, to show which objects it recognises."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from activities.models import ObjectTrial, Recording
from activities.models.recordings import Status
from activities.services.footage import pieces
from monitoring.accounts.models import User
from monitoring.facility.drawings import newest_setup
from monitoring.facility.scenes import build_scene
from vision.errors import VisionError

STEP = timedelta(minutes=1)
SILENCE = timedelta(minutes=5)  # Far longer than a step takes.
SEND_AGAIN_AFTER = timedelta(minutes=1)


@transaction.atomic
def start_trial(recording: Recording, offset: timedelta, user: User) -> ObjectTrial:
    """It runs on into the camera's next files, since some recorders write one a minute."""
    assert recording.start
    start = recording.start + offset
    ObjectTrial.objects.filter(owner=user).delete()
    trial = ObjectTrial.objects.create(
        owner=user, camera=recording.camera, start=start, end=start + ObjectTrial.LENGTH
    )
    transaction.on_commit(lambda: _send(trial.pk), robust=True)
    return trial


def sweep_trials() -> None:
    """Fail those whose worker died, and send again those whose message may have been lost."""
    now = timezone.now()
    dead = ObjectTrial.objects.filter(status=Status.ANALYSING, heartbeat__lt=now - SILENCE)
    dead.update(status=Status.FAILED, error="Its worker stopped.")
    unheard = ObjectTrial.objects.filter(
        status=Status.WAITING, heartbeat__lt=now - SEND_AGAIN_AFTER
    )
    for pk in unheard.values_list("pk", flat=True):
        if unheard.filter(pk=pk).update(heartbeat=now):
            _send(pk)


def _send(pk: int) -> None:
    from activities.tasks.setup import try_objects

    try_objects.apply_async((pk,), expires=600)


def run_trial(pk: int) -> None:
    row = ObjectTrial.objects.filter(pk=pk)
    if not row.filter(status=Status.WAITING).update(
        status=Status.ANALYSING, heartbeat=timezone.now()
    ):
        return
    try:
        _analyse(row.get())
    except VisionError as error:
        row.update(status=Status.FAILED, error=str(error))
    except Exception:
        row.update(status=Status.FAILED, error="The cause is in the server’s log.")
        raise


def _analyse(trial: ObjectTrial) -> None:
    from vision.analyser import Analyser
    from vision.care import look_alikes
    from vision.network import load_network

    row = ObjectTrial.objects.filter(pk=trial.pk)
    scene = build_scene(trial.camera, newest_setup(trial.camera), trial.start)
    row.update(look_alikes=look_alikes(scene.objects, load_network()))
    parts = pieces.between(trial.camera, trial.start, trial.end)
    end, analyser = parts[-1].end if parts else trial.end, Analyser(scene)
    for piece in parts:
        assert piece.recording.start
        origin, time = piece.recording.start.timestamp(), piece.start
        while time < piece.end:
            until = min(time + STEP, piece.end)
            offsets = time.timestamp() - origin, until.timestamp() - origin
            analyser.read(piece.recording.path, origin, *offsets)
            time, progress = until, (until - trial.start) / (end - trial.start)
            if not row.update(progress=progress, heartbeat=timezone.now()):
                return  # Its owner has started another.
    sightings = sorted(analyser.take(final=True).objects, key=lambda spell: spell.start)
    row.update(status=Status.DONE, end=end, sightings=list(map(asdict, sightings)))
