"""The one way in for a file, whether uploaded, imported or found in a watched folder."""

import hashlib
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from activities.models import Recording
from activities.models.recordings import PENDING, Status
from activities.services.footage import backlog, erasing, files, moving, starts
from activities.services.footage.disk import disk
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Camera
from monitoring.facility.privacy import Refusal, forbidden, mark_changed
from monitoring.formatting import duration, moment
from vision.errors import UnreadableVideo
from vision.video import probe

NO_ROOM = "The disk is nearly full, and what is left is kept for live cameras."


def take_file(
    camera: Camera,
    path: Path,
    name: str,
    source: str,
    user: User | None = None,
    start: datetime | None = None,
    stamp: str = "",
) -> Recording:
    """Copy a file in and ask for its analysis. The original is only read.

    Whatever is wrong with it is in the recording's status and error. A file that Wardlight
    already has gives the earlier recording, with `is_repeat` set.
    """
    path = Path(path)
    recording = Recording(
        camera=camera, source=source, name=storable(name), imported_by=user, stamp=stamp
    )
    try:
        info = probe(path)
        recording.seconds = info.seconds + min(1 / info.fps, 1)
        with path.open("rb") as file:
            recording.digest = hashlib.file_digest(file, "sha256").hexdigest()
        if start:
            starts.place(recording, start, starts.ENTERED)
        else:
            starts.work_out(recording, path, info)
        if recording.start and (cause := starts.objection(recording, recording.start)):
            recording.start = recording.end = None
            recording.start_source, recording.error = "", cause
        if earlier := _already_here(recording):
            earlier.is_repeat = True
            return earlier
        _store(recording, path)
    except (UnreadableVideo, OSError) as error:
        if files.is_system_fault(error):
            recording.stamp = ""  # So a watched folder tries it again.
        if isinstance(error, OSError):
            _turn_away(recording, Status.FAILED, f"It could not be copied: {error.strerror}.")
        else:
            _turn_away(recording, Status.FAILED, str(error))
    if recording.start and recording.file:
        _place_neighbours(camera)
    return recording


def take_upload(
    camera: Camera, path: Path, name: str, user: User, start: datetime | None
) -> Recording:
    recording = take_file(camera, path, name, Recording.Source.UPLOAD, user, start)
    if not recording.is_repeat:
        summary = f"Uploaded “{recording.name}” to {camera}"
        log.record(user, log.Action.CHANGE, summary, unit_id=camera.room.unit_id)
    return recording


def set_start(recording: Recording, start: datetime, user: User | None) -> None:
    """Give a recording its start, or correct it, which moves its events."""
    if recording.growing:
        raise ValidationError("This file is still being recorded.")
    if not (recording.file or recording.status == Status.DONE):
        raise ValidationError("This file was not stored. Send it again, with its start time.")
    if cause := starts.objection(recording, start):
        raise ValidationError(cause)
    was = moment(recording.start) or "none"
    if recording.status == Status.NEEDS_TIME:
        _place_waiting(recording, start, starts.ENTERED)
        _place_neighbours(recording.camera)
    else:
        moving.move(recording, start)
    summary = f"Changed the start of “{recording.name}” from {was} to {moment(start)}"
    log.record(user, log.Action.CHANGE, summary, unit_id=recording.camera.room.unit_id)


def storable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode().replace("\0", "")[-1000:]


def _already_here(recording: Recording) -> Recording | None:
    """Only a whole copy counts, so that a file that was refused or cut can be sent again."""
    same = Recording.objects.filter(digest=recording.digest).exclude(file="").order_by("pk")
    for earlier in same:
        unchanged = earlier.start == recording.start or not recording.start
        # A person has corrected its start, and its name still tells the wrong one.
        corrected = earlier.start_source == starts.ENTERED != recording.start_source
        if (
            earlier.camera_id == recording.camera_id
            and earlier.kept is None
            and earlier.status != Status.FAILED
            and (unchanged or (corrected and earlier.name == recording.name))
        ):
            return earlier
    return None


def _store(recording: Recording, path: Path) -> None:
    if not disk().has_room_for(path.stat().st_size, urgent=backlog.is_fresh(recording)):
        recording.refusal = Recording.Refusal.DISK
        _turn_away(recording, Status.REFUSED, NO_ROOM)
        return
    if not recording.start and (likely := _likely_refusals(recording, path)):
        recording.refusal = reason = _reason(likely)
        cause = f"It was not stored, because {reason.label}. {recording.error}"
        _turn_away(recording, Status.REFUSED, f"{cause} Send it again with its start time.")
        return
    refusals = _refusals(recording)
    with files.draft() as draft:
        if refusals:
            banned = [(first, last) for first, last, _ in refusals]
            recording.kept = erasing.copy_allowed(recording, path, draft, banned)
            _note_refusal(recording, refusals, whole=not recording.kept)
            if not recording.kept:
                _turn_away(recording, Status.REFUSED, recording.error)
                return
        else:
            files.copy(path, draft)
        files.flush(draft)
        recording.size = draft.stat().st_size
        recording.status = Status.WAITING if recording.start else Status.NEEDS_TIME
        with transaction.atomic():
            recording.file = files.new_name("footage", recording.camera_id)
            _forget_earlier_tries(recording)
            recording.save()
            if recording.start:
                backlog.request_recording(recording)
            draft.rename(recording.path)  # Last, as a file with no row would never be erased.
    if _refusals(recording) != refusals:  # It changed while we copied.
        mark_changed(recording.camera.room_id)


def _turn_away(recording: Recording, status: Status, cause: str) -> None:
    recording.status, recording.error, recording.file = status, cause, ""
    _forget_earlier_tries(recording)
    recording.save()


def _forget_earlier_tries(recording: Recording) -> None:
    """Remove the failures, cut copies and copies with no time that this one makes good."""
    if recording.digest:
        same = Recording.objects.filter(digest=recording.digest)
    else:
        same = Recording.objects.filter(status=Status.FAILED, name=recording.name)
    for earlier in [one for one in same if one.camera_id == recording.camera_id]:
        holds_nothing = not earlier.file and earlier.status != Status.DONE
        is_lesser = earlier.start in (None, recording.start) and earlier.file and recording.file
        if is_lesser or (holds_nothing and earlier.name == recording.name):
            if earlier.file:
                transaction.on_commit(partial(earlier.path.unlink, missing_ok=True))
            earlier.delete()
    if recording.file:
        failed = Recording.objects.filter(status=Status.FAILED, digest="", name=recording.name)
        failed.filter(camera=recording.camera, file="").delete()


def _refusals(recording: Recording) -> list[Refusal]:
    if not (recording.start and recording.end):
        return []
    room_id = recording.camera.room_id
    return forbidden([room_id], recording.start, recording.end)[room_id]


def _likely_refusals(recording: Recording, path: Path) -> list[Refusal]:
    """For a file with no start. A recorder's is of when it was written, and any may be of now."""
    room_id, length = recording.camera.room_id, timedelta(seconds=recording.seconds)
    if recording.source == Recording.Source.FOLDER:
        written = spans.at(path.stat().st_mtime)
        return forbidden([room_id], written - length, written)[room_id]
    now = timezone.now()
    refusals = forbidden([room_id], now, now + length)[room_id]
    return [refusal for refusal in refusals if refusal[2] == "no_consent"]


def _reason(refusals: list[Refusal]) -> Recording.Refusal:
    return Recording.Refusal(min(reason for _, _, reason in refusals))


def _note_refusal(recording: Recording, refusals: list[Refusal], whole: bool) -> None:
    reason = _reason(refusals)
    length = spans.total((first, last) for first, last, _ in refusals)
    part = "It was not stored" if whole else f"About {duration(length)} of it was left out"
    recording.refusal, recording.error = reason, f"{part}, because {reason.label} at the time."
    if reason == Recording.Refusal.NO_CONSENT:
        recording.error += " Send it again once consent is recorded."


def _place_waiting(recording: Recording, start: datetime, source: str) -> None:
    """Its time is known at last, so only now can it pass the gate."""
    starts.place(recording, start, source)
    if refusals := _refusals(recording):
        with suppress(OSError, UnreadableVideo):  # The time is hidden, and the gate keeps trying.
            erasing.cut_out(recording, [(first, last) for first, last, _ in refusals])
        _note_refusal(recording, refusals, whole=not recording.file)
    recording.status = Status.WAITING if recording.file else Status.REFUSED
    with transaction.atomic():
        recording.save()
        if refusals:
            mark_changed(recording.camera.room_id)
        if recording.status in PENDING:
            backlog.request_recording(recording)


def _place_neighbours(camera: Camera) -> None:
    """Each file placed in autumn's repeated hour may settle the next."""
    unplaced = Recording.objects.filter(status=Status.NEEDS_TIME, camera=camera)
    unsure = list(unplaced.exclude(start_source="").order_by("name"))
    while settled := next((each for each in unsure if starts.by_neighbours(each)), None):
        start = starts.by_neighbours(settled)
        assert start
        _place_waiting(settled, start, settled.start_source)
        unsure.remove(settled)
