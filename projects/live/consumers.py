from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.http import Http404

from projects.access import access_lab, access_project
from projects.models import User

NO_ACCESS = 4403
ACCESS = {"project": access_project, "lab": access_lab}


class AnnouncementConsumer(AsyncJsonWebsocketConsumer):
    """Relays the announcements of one project, or one lab, to one member. It takes no messages."""

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self.kind, self.pk = route["kind"], route["pk"]
        if not await self.has_access():
            await self.close()
            return
        self.groups = [group := f"{self.kind}.{self.pk}"]  # the base class leaves these on disconnect
        await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **_: Any) -> None:
        await self.close()

    async def relay(self, event: dict[str, Any]) -> None:
        if await self.has_access():
            await self.send_json(event["message"])
        else:
            await self.close(NO_ACCESS)

    @database_sync_to_async
    def has_access(self) -> bool:
        user = User.objects.filter(pk=getattr(self.scope["user"], "pk", None) or 0, is_active=True).first()
        try:
            return bool(user and ACCESS[self.kind](user, self.pk))
        except Http404:
            return False
