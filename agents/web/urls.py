from django.urls import path

from agents.web import views

urlpatterns = [
    path("projects/<int:project_id>/console/", views.console, name="console"),
    path("projects/<int:project_id>/runs/", views.new_run, name="new_run"),
    path("runs/<int:run_id>/cancel/", views.cancel, name="cancel_run"),
    path("runs/<int:run_id>/resume/", views.resume, name="resume_run"),
]
