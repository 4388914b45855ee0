"""Trying a video: it belongs to no room, pages nobody, and leaves nothing but its own result."""

from pathlib import Path

from django.db import transaction
from pydantic import TypeAdapter

from activities.models import Job, Trial
from activities.models.recordings import PENDING, Status
from activities.services.footage import files, jobs
from activities.services.footage.disk import disk
from activities.services.footage.intake import NO_ROOM, storable
from monitoring.accounts.models import User
from vision.errors import UnreadableVideo
from vision.findings import Findings
from vision.scene import Scene
from vision.video import probe

MAX_SECONDS = 2 * 3600  # Its whole result is one row and one page.
_CHUNK_SECONDS = 5


def start_trial(user: User, path: Path, name: str) -> Trial:
    trial, path = Trial(owner=user, name=storable(name)), Path(path)
    try:
        trial.seconds = probe(path).seconds
        if trial.seconds > MAX_SECONDS:
            raise UnreadableVideo(
                f"A video to try may be {MAX_SECONDS // 3600} hours long at most. "
                "Upload a longer one to a camera."
            )
        if disk().has_room_for(path.stat().st_size):
            with files.draft() as draft:
                files.copy(path, draft)
                trial.file = files.new_name("trials")
                draft.rename(trial.file.path)
        else:
            trial.status, trial.error = Status.REFUSED, NO_ROOM
    except UnreadableVideo as error:
        trial.status, trial.error = Status.FAILED, str(error)
    with transaction.atomic():
        trial.save()
        if trial.file:
            jobs.ask_for(Job.Kind.TRIAL, trial.pk)
    return trial


class TrialRun:
    """A trial under way. Its state is kept only in memory: after a crash it starts again."""

    def __init__(self, trial_id: int) -> None:
        from vision.analyser import Analyser

        self._trial = Trial.objects.filter(pk=trial_id, status__in=PENDING)
        self._analyser, self._offset = Analyser(Scene()), 0.0

    def step(self, job: Job) -> bool:
        """Analyse a little more, and return whether any is left."""
        if not (trial := self._trial.first()):
            return False
        end = self._offset + max(_CHUNK_SECONDS, trial.seconds / 100)
        try:
            more = self._analyser.read(Path(trial.file.path), 0, self._offset, end)
        except UnreadableVideo as error:
            fail(trial.pk, str(error))
            return False
        self._offset = end
        result: dict[str, object] = {"status": Status.ANALYSING}
        result["progress"] = min(end / max(trial.seconds, 1), 1)
        if not more:
            findings = self._analyser.take(final=True)
            plain = TypeAdapter(Findings).dump_python(findings, mode="json", fallback=float)
            result = {"status": Status.DONE, "progress": 1, "findings": plain}
        with jobs.fenced(job):
            self._trial.update(**result)
        return more


def fail(trial_id: int, cause: str) -> None:
    Trial.objects.filter(pk=trial_id).update(status=Status.FAILED, error=cause)
