from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("footage/", _todo, name="recordings"),
    path("cameras/<int:pk>/upload/", _todo, name="upload"),
    path("try/", _todo, name="try-video"),
    path("status/", _todo, name="status"),
    path("residents/<int:pk>/holds/", _todo, name="holds"),
    path("storage/", _todo, name="storage"),
]
