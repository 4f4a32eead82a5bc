"""Accounts are made by invitation. allauth does the rest."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.views import SignupView
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from projects.actions.invitations import accept_invitation, find_invitation
from projects.errors import Busy
from projects.models import Invitation, User

SESSION_KEY = "invitation"


def held_invitation(request: HttpRequest) -> Invitation | None:
    return find_invitation(request.session.get(SESSION_KEY, ""))


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return held_invitation(request) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """The account and the use of its invitation commit together, so one link never makes two accounts."""
        invitation = held_invitation(request)
        if invitation is None:
            raise Busy("This link has just been used. Ask for a new one.")
        super().save_user(request, user, form)
        accept_invitation(invitation=invitation, user=user)
        return user

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any) -> None:
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):  # the next page says as much
            super().add_message(request, level, message_template, *args, **kw)


class InvitedSignupView(SignupView):  # type: ignore[misc]
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        invited = {"invitation": held_invitation(self.request), "token": self.request.session.get(SESSION_KEY)}
        return {**super().get_context_data(**context), **invited}


@login_not_required
@require_http_methods(["GET", "POST"])
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link does not use it up: mail scanners and chat previews open links too."""
    found = find_invitation(token)
    if found is None:
        return render(request, "account/invitation.html", status=410)
    if not isinstance(request.user, User):
        request.session[SESSION_KEY] = token
        return redirect("account_signup")
    if found.lab and found.lab.members.filter(user=request.user).exists():
        messages.info(request, "You are already in this lab. The link still works for someone else.")
    elif request.method == "POST":
        accept_invitation(invitation=found, user=request.user)
    else:
        return render(request, "account/invitation.html", {"invitation": found})
    return redirect(found.lab or "home")
