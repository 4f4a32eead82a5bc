import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Under ASGI each request has a thread of its own, so only a pool can reuse connections. Workers need none.
os.environ.setdefault("LABMAP_DATABASE_POOL", "1")
http_application = get_asgi_application()

from projects.live.routing import websocket_application  # noqa: E402 - models load only after the line above

application = ProtocolTypeRouter({"http": http_application, "websocket": websocket_application})
