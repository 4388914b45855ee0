from django.urls import include, path

from monitoring.accounts.links import follow_link

urlpatterns = [
    path("welcome/<str:token>/", follow_link, name="sign-in-link"),
    path("", include("monitoring.accounts.urls")),
    path("", include("monitoring.facility.urls")),
    path("", include("activities.urls")),
]
