from allauth.account import views as allauth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import TemplateView

from projects.web import accounts, exports, labs, library, papers, projects, review

forgotten_password = login_not_required(TemplateView.as_view(template_name="account/forgotten_password.html"))

urlpatterns = [
    path("", labs.home, name="home"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/signup/", accounts.InvitedSignupView.as_view(), name="account_signup"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path("accounts/password/reset/", forgotten_password, name="account_reset_password"),
    path("join/<str:token>/", accounts.invitation, name="invitation"),
    path("labs/", labs.labs, name="labs"),
    path("labs/<int:lab_id>/", labs.lab, name="lab"),
    path("labs/<int:lab_id>/invitations/", labs.new_invitation, name="new_invitation"),
    path("labs/<int:lab_id>/projects/new/", projects.new_project, name="new_project"),
    path("labs/<int:lab_id>/library/", library.library, name="library"),
    path("labs/<int:lab_id>/library/imports/", library.imports, name="imports"),
    path("labs/<int:lab_id>/library/upload/", library.upload, name="upload"),
    path("labs/<int:lab_id>/library/<uuid:paper_id>/", papers.paper, name="paper"),
    path("labs/<int:lab_id>/library/fetch/", library.fetch, name="fetch"),
    path("labs/<int:lab_id>/sources/", labs.sources, name="lab_sources"),
    path("found/<uuid:sighting_id>/add/", library.adopt, name="adopt"),
    path("imports/<int:import_id>/retry/", library.retry, name="retry_import"),
    path("papers/<uuid:paper_id>/edit/", papers.edit_paper, name="edit_paper"),
    path("papers/<uuid:paper_id>/delete/", papers.remove_paper, name="remove_paper"),
    path("papers/<uuid:paper_id>/file/", papers.paper_file, name="paper_file"),
    path("projects/<int:project_id>/", projects.project, name="project"),
    path("projects/<int:project_id>/workspace/", projects.workspace, name="workspace"),
    path("projects/<int:project_id>/seeds/", projects.seeds, name="seeds"),
    path("projects/<int:project_id>/seeds/new/", projects.new_seeds, name="new_seeds"),
    path("projects/<int:project_id>/seeds/<int:import_id>/dismiss/", projects.dismiss_seed, name="dismiss_seed"),
    path("projects/<int:project_id>/comments/", review.new_comment, name="new_comment"),
    path("projects/<int:project_id>/export/<slug:format>/", exports.export, name="export"),
    path("suggestions/<int:suggestion_id>/accept/", review.accept, name="accept"),
    path("suggestions/<int:suggestion_id>/reject/", review.reject, name="reject"),
]
