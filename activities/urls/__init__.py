from activities.urls import api, care, footage, setup, timeline, ward

urlpatterns = [
    *ward.urlpatterns,
    *care.urlpatterns,
    *timeline.urlpatterns,
    *footage.urlpatterns,
    *setup.urlpatterns,
    *api.urlpatterns,
]
