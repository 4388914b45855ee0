from django.urls import path

from monitoring.facility.views import home, log, residents, roster, users

urlpatterns = [
    path("residents/", residents.resident_list, name="residents"),
    path("residents/add/", residents.admit, name="resident-add"),
    path("residents/import/", roster.import_residents, name="resident-import"),
    path("residents/<int:pk>/", residents.resident_page, name="resident"),
    path("residents/<int:pk>/details/", residents.edit_resident, name="resident-edit"),
    path("residents/<int:pk>/move/", residents.add_stay, name="stay-add"),
    path("stays/<int:pk>/", residents.edit_stay, name="stay-edit"),
    path("stays/<int:pk>/delete/", residents.delete_stay, name="stay-delete"),
    path("stays/<int:pk>/consent/", residents.give_consent, name="consent-give"),
    path("stays/<int:pk>/withdraw/", residents.withdraw_consent, name="consent-withdraw"),
    path("rooms/<int:pk>/pause/", home.pause_room, name="room-pause"),
    path("setup/home/", home.home_settings, name="home-settings"),
    path("setup/units/", home.units, name="units"),
    path("setup/units/add/", home.edit_unit, name="unit-add"),
    path("setup/units/<int:pk>/", home.edit_unit, name="unit-edit"),
    path("setup/units/<int:pk>/delete/", home.delete_unit, name="unit-delete"),
    path("setup/rooms/add/", home.edit_room, name="room-add"),
    path("setup/rooms/<int:pk>/change/", home.edit_room, name="room-edit"),
    path("setup/rooms/<int:pk>/delete/", home.delete_room, name="room-delete"),
    path("setup/users/", users.user_list, name="users"),
    path("setup/users/add/", users.edit_user, name="user-add"),
    path("setup/users/<int:pk>/", users.edit_user, name="user-edit"),
    path("setup/users/<int:pk>/unlock/", users.unlock_user, name="user-unlock"),
    path("log/", log.log_page, name="log"),
]
