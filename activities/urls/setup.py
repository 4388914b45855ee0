from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("setup/", _todo, name="setup"),
    path("cameras/<int:pk>/", _todo, name="camera"),
    path("setup/objects/", _todo, name="objects"),
    path("setup/activities/", _todo, name="activity-types"),
]
