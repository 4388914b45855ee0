from django.urls import path

from activities.views.care import corrections, editing, plans, reports, search

urlpatterns = [
    path("search/", search.search, name="search"),
    path("search/results.csv", search.search_csv, name="search-csv"),
    path("activities/add/", corrections.add_activity, name="activity-add"),
    path("activities/<int:pk>/correct/", corrections.correct, name="activity-correct"),
    path("activities/<int:pk>/next/", corrections.next_to_review, name="activity-next"),
    path("care/", plans.unit_care, name="care"),
    path("residents/<int:pk>/plan/", plans.care_plan, name="care-plan"),
    path("residents/<int:pk>/plan/add/", editing.add_line, name="plan-line-add"),
    path("residents/<int:pk>/plan/copy/", editing.copy_plan, name="plan-copy"),
    path("plan-lines/<int:pk>/", editing.change_line, name="plan-line"),
    path("plan-lines/<int:pk>/stop/", editing.stop_line, name="plan-line-stop"),
    path("plan-lines/<int:pk>/due/<int:epoch>/", plans.answer_item, name="due-answer"),
    path("residents/<int:pk>/absences/add/", editing.add_absence, name="absence-add"),
    path("absences/<int:pk>/", editing.change_absence, name="absence"),
    path("residents/<int:pk>/report/", reports.resident_weeks, name="resident-report"),
    path("handover/", reports.shift_handover, name="handover"),
]
