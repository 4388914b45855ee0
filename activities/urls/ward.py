from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("", _todo, name="board"),
    path("falls/", _todo, name="falls"),
    path("falls/<int:pk>/", _todo, name="fall"),
    path("setup/alerts/", _todo, name="alert-channels"),
]
