from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("residents/", _todo, name="residents"),
    path("residents/<int:pk>/", _todo, name="resident"),
    path("rooms/<int:pk>/pause/", _todo, name="room-pause"),
]
