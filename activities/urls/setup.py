from django.urls import path

from activities.views.setup import activity_types, cameras, checklists, drawing, objects

urlpatterns = [
    path("setup/", checklists.home_checklist, name="setup"),
    path("setup/rooms/<int:pk>/", checklists.room_checklist, name="room-setup"),
    path("setup/rooms/<int:pk>/cameras/add/", cameras.add_camera, name="camera-add"),
    path("cameras/<int:pk>/", cameras.camera_page, name="camera"),
    path("cameras/<int:pk>/change/", cameras.edit_camera, name="camera-edit"),
    path("cameras/<int:pk>/delete/", cameras.delete_camera, name="camera-delete"),
    path("cameras/<int:pk>/test/", cameras.test_camera, name="camera-test"),
    path("cameras/<int:pk>/analyse-again/", cameras.reanalyse_camera, name="camera-reanalyse"),
    path("cameras/<int:pk>/draw/", drawing.editor, name="camera-editor"),
    path("cameras/<int:pk>/zones/<int:zone_pk>/", drawing.settle_zone, name="zone-settle"),
    path("cameras/<int:pk>/home-rules/", drawing.use_home_rules, name="camera-home-rules"),
    path("cameras/<int:pk>/scene/", drawing.import_scene, name="scene-import"),
    path("cameras/<int:pk>/scene.zip", drawing.export_scene, name="scene-export"),
    path("cameras/<int:pk>/teach/", objects.drag_box, name="object-crop"),
    path("setup/objects/", objects.object_list, name="objects"),
    path("setup/objects/add/", objects.edit_object, name="object-add"),
    path("setup/objects/try/", objects.try_objects, name="objects-try"),
    path("setup/objects/<int:pk>/", objects.edit_object, name="object"),
    path("setup/objects/<int:pk>/delete/", objects.delete_object, name="object-delete"),
    path("setup/pictures/<int:pk>.png", objects.object_picture, name="object-picture"),
    path("setup/pictures/<int:pk>/delete/", objects.remove_picture, name="object-picture-delete"),
    path("setup/activities/", activity_types.type_list, name="activity-types"),
    path("setup/activities/add/", activity_types.edit_type, name="activity-type-add"),
    path("setup/activities/<int:pk>/", activity_types.edit_type, name="activity-type"),
    path(
        "setup/activities/<int:pk>/estimate/",
        activity_types.use_estimate,
        name="activity-type-estimate",
    ),
    path(
        "setup/activities/<int:pk>/delete/", activity_types.delete_type, name="activity-type-delete"
    ),
]
