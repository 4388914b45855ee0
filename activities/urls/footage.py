from django.urls import path

from activities.views.footage import recordings, retention, status, uploads

urlpatterns = [
    path("footage/", recordings.recordings, name="recordings"),
    path("footage/<int:pk>/", recordings.recording, name="recording"),
    path("footage/<int:pk>/start/", recordings.recording_start, name="recording-start"),
    path("cameras/<int:pk>/upload/", uploads.upload, name="upload"),
    path("cameras/<int:pk>/uploaded/", uploads.uploaded, name="uploaded"),
    path("try/", uploads.try_video, name="try-video"),
    path("try/<int:pk>/delete/", uploads.remove_trial, name="trial-delete"),
    path("status/", status.status, name="status"),
    path("health/", status.health, name="health"),
    path("storage/", retention.storage, name="storage"),
    path("residents/<int:pk>/holds/", retention.holds, name="holds"),
    path("holds/<int:pk>/release/", retention.release_hold, name="hold-release"),
    path("holds/<int:pk>/export/", retention.export, name="hold-export"),
    path("falls/<int:pk>/release/", retention.release_fall, name="fall-release"),
]
