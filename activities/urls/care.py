from django.urls import path
from django.views.generic import TemplateView

_todo = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("search/", _todo, name="search"),
    path("activities/add/", _todo, name="activity-add"),
    path("residents/<int:pk>/plan/", _todo, name="care-plan"),
    path("residents/<int:pk>/report/", _todo, name="resident-report"),
    path("handover/", _todo, name="handover"),
]
