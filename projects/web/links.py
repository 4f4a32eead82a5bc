from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def invitation_path(token: str) -> str:
    return reverse("invitation", args=[token])


def invitation_link(request: HttpRequest, token: str) -> str:
    """Under the public address where there is one, or else under the address that the inviter is using."""
    if settings.LABMAP_URL_IS_PUBLIC:
        return settings.LABMAP_URL + invitation_path(token)
    return request.build_absolute_uri(invitation_path(token))
