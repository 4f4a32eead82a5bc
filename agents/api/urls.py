from django.urls import path

from agents.api import views

urlpatterns = [
    path("projects/<int:project_id>/runs/", views.Runs.as_view(), name="runs"),
    path("runs/<int:run_id>/", views.OneRun.as_view(), name="run"),
    path("runs/<int:run_id>/events/", views.Events.as_view(), name="run_events"),
    path("runs/<int:run_id>/cancel/", views.Cancel.as_view(), name="cancel_run"),
    path("runs/<int:run_id>/resume/", views.Resume.as_view(), name="resume_run"),
]
