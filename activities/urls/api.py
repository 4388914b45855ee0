from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.authentication import SessionAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.routers import SimpleRouter

from activities.api import events, facility, recordings
from activities.api.tokens import TokenAuthentication
from activities.views import tokens

router = SimpleRouter()
for name, rows in {
    "activities": events.Activities,
    "alerts": events.Alerts,
    "cameras": facility.Cameras,
    "falls": events.Falls,
    "frame-indexes": events.FrameIndexes,
    "object-templates": facility.ObjectTemplates,
    "recordings": recordings.Recordings,
    "residents": facility.Residents,
    "rooms": facility.Rooms,
    "zones": facility.Zones,
}.items():
    router.register(name, rows, f"api-{name}")

schema = SpectacularJSONAPIView.as_view(
    authentication_classes=[TokenAuthentication, SessionAuthentication],
    permission_classes=[IsAuthenticated],
)

urlpatterns = [
    path("api/", tokens.api_docs, name="api-docs"),
    path("api/tokens/", tokens.tokens, name="api-tokens"),
    path("api/tokens/<int:pk>/revoke/", tokens.revoke, name="api-token-revoke"),
    path("api/v1/schema/", schema, name="api-schema"),
    path("api/v1/status/", recordings.Status.as_view(), name="api-status"),
    path("api/v1/", include(router.urls)),
]
