"""Correcting a recording's start, which moves all that was found in it."""

from datetime import datetime, timedelta

from django.db import transaction

from activities.models import Coverage, Recording
from activities.models.recordings import Status
from activities.services import events
from activities.services.footage import backlog, erasing, pieces, rows, sight, starts
from monitoring import spans
from monitoring.facility.privacy import forbidden, mark_changed

_SEAM = timedelta(seconds=5)


@transaction.atomic
def move(recording: Recording, to: datetime) -> None:
    camera, start, end = recording.camera, recording.start, recording.end
    if start and end:  # Before the file's lock, which is the order in which a worker takes them.
        erasing.interrupt_near(camera, start, end)
    events.lock_room(camera.room_id)
    erasing.lock(recording)
    starts.place(recording, to, starts.ENTERED)
    assert recording.start and recording.end
    if not (start and end) or not (recording.file or recording.status == Status.DONE):
        recording.save(update_fields=["start", "end", "start_source"])
        return
    by = recording.start - start
    if recording.file:
        recording.status, recording.analysed_until = Status.WAITING, None
    recording.save()
    if not by:
        backlog.request_recording(recording)
        return

    others = pieces.stored(camera, start + _SEAM, end - _SEAM).exclude(pk=recording.pk)
    known = list(Coverage.objects.during(start, end).filter(camera=camera))
    stale_until = rows.drop_straddlers(camera, start, end) if recording.file else end
    if others.exists():  # Which file showed what is not known, so both are read again.
        rows.forget(camera, start, end)
    else:
        rows.shift(camera, start, end, by)
    sight.paint(camera, start, end, None)
    if not recording.file:  # Nothing can be read again, so what was known moves too.
        for row in known:
            for first, last in spans.clip([(row.start, row.end)], start, end):
                sight.paint(camera, first + by, last + by, row.state)
    erasing.erase_pictures(camera, start, end)
    erasing.remove_checkpoints(camera.pk, start, end)
    for first, last, _ in forbidden([camera.room_id], start + by, end + by)[camera.room_id]:
        rows.forget(camera, first, last)
        mark_changed(camera.room_id)

    backlog.request(camera, start, start)  # The footage before now ends here.
    backlog.request(camera, start, stale_until)
    if recording.file:
        backlog.request_recording(recording)
