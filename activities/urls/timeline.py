from django.urls import path

from activities.views import pictures, timeline, trial_result

urlpatterns = [
    path("rooms/<int:pk>/", timeline.room_timeline, name="room-timeline"),
    path("residents/<int:pk>/timeline/", timeline.resident_timeline, name="resident-timeline"),
    path("activities/<int:pk>/", timeline.activity, name="activity"),
    path("cameras/<int:pk>/picture.jpg", pictures.picture, name="camera-picture"),
    path("cameras/<int:pk>/strip.png", pictures.strip, name="camera-strip"),
    path("cameras/<int:pk>/clip.mp4", pictures.clip, name="camera-clip"),
    path("cameras/<int:pk>/play/", pictures.playback, name="playback"),
    path("cameras/<int:pk>/unmask/", pictures.ask_clear, name="clear-viewing"),
    path("try/<int:pk>/", trial_result.result, name="trial"),
    path("try/<int:pk>/picture.jpg", trial_result.media, {"is_clip": False}, name="trial-picture"),
    path("try/<int:pk>/clip.mp4", trial_result.media, {"is_clip": True}, name="trial-clip"),
]
