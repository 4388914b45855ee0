from django.urls import include, path

urlpatterns = [
    path("", include("monitoring.accounts.urls")),
    path("", include("monitoring.facility.urls")),
    path("", include("activities.urls")),
]
