from django.urls import path

from activities.views import alerts, board, channels, falls

urlpatterns = [
    path("", board.board, name="board"),
    path("board/rooms/", board.board_rooms, name="board-rooms"),
    path("alerts/", alerts.alert_list, name="alerts"),
    path("alerts/now/", alerts.alerts_now, name="alerts-now"),
    path("alerts/take/", alerts.take_routine, name="alerts-take-routine"),
    path("alerts/<int:pk>/", alerts.alert_page, name="alert"),
    path("alerts/<int:pk>/take/", alerts.take, name="alert-take"),
    path("alerts/<int:pk>/attend/", alerts.attend, name="alert-attend"),
    path("alerts/<int:pk>/close/", alerts.close, name="alert-close"),
    path("rooms/<int:pk>/test-alert/", alerts.raise_test, name="room-test-alert"),
    path("falls/", falls.fall_list, name="falls"),
    path("falls/add/", falls.add_fall, name="fall-add"),
    path("falls/<int:pk>/", falls.fall_page, name="fall"),
    path("setup/alerts/", channels.channels, name="alert-channels"),
    path("setup/alerts/add/", channels.edit_channel, name="alert-channel-add"),
    path("setup/alerts/<int:pk>/", channels.edit_channel, name="alert-channel"),
    path("setup/alerts/<int:pk>/test/", channels.try_channel, name="alert-channel-test"),
    path("setup/alerts/<int:pk>/delete/", channels.delete_channel, name="alert-channel-delete"),
]
