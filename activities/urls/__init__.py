from activities.urls import care, footage, setup, timeline, ward

urlpatterns = [
    *ward.urlpatterns,
    *care.urlpatterns,
    *timeline.urlpatterns,
    *footage.urlpatterns,
    *setup.urlpatterns,
]
