from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("rooms/<int:pk>/", _todo, name="room-timeline"),
    path("residents/<int:pk>/timeline/", _todo, name="resident-timeline"),
    path("activities/<int:pk>/", _todo, name="activity"),
    path("cameras/<int:pk>/picture.jpg", _todo, name="camera-picture"),
    path("cameras/<int:pk>/play/", _todo, name="playback"),
    path("try/<int:pk>/", _todo, name="trial"),
]
