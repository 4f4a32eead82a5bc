import pytest
from asgiref.sync import sync_to_async
from channels.testing import WebsocketCommunicator
from django.core.files.base import ContentFile
from django.db import transaction

from agents.actions import cancel_run, start_run
from projects.actions.authors import Author
from projects.actions.comments import add_comment
from projects.actions.projects import add_seeds
from projects.actions.suggestions import accept_suggestion, reject_suggestion, suggest
from projects.live.routing import websocket_application
from projects.plan.operations import parse_patch
from tests.conftest import browser_as, patch_as, work
from tests.samples import edit

pytestmark = pytest.mark.django_db(transaction=True)


async def connect(user, project, origin="http://testserver"):
    client = await sync_to_async(browser_as)(user)
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    headers = [(b"host", b"testserver"), (b"origin", origin.encode()), (b"cookie", cookies.encode())]
    socket = WebsocketCommunicator(websocket_application, f"/live/projects/{project.pk}/", headers)
    is_open, _ = await socket.connect(timeout=10)
    return socket, is_open


async def test_every_change_is_announced(project, owner, viewer):
    socket, _ = await connect(viewer, project)

    async def announces(topics, action):
        result = await sync_to_async(action)()
        assert [(await socket.receive_json_from(10))["topic"] for _ in topics.split()] == topics.split()
        assert await socket.receive_nothing()
        return result

    def suggestion():
        patch = parse_patch([edit("a", title="Better")])
        return suggest(project=project, patch=patch, base=1, reason="", author=Author.person(owner))

    await announces("plan", lambda: patch_as(owner, project, edit("g1", title="New")))
    await announces("review", lambda: add_comment(project=project, node_id="g1", body="Why?", by=owner))
    first, second = await announces("review", suggestion), await announces("review", suggestion)
    await announces("plan review", lambda: accept_suggestion(suggestion=first, by=owner))
    await announces("review", lambda: reject_suggestion(suggestion=second, by=owner))
    await announces("seeds", lambda: add_seeds(project=project, uploads=[ContentFile(b"", name="empty.pdf")]))
    await announces("seeds seeds", work)
    run = await announces("run", lambda: start_run(project=project, kind="plan", depth="quick", by=owner))
    await announces("run", lambda: cancel_run(run=run))
    await socket.disconnect()


async def test_an_announcement_holds_ids_and_comes_only_after_commit(project, owner):
    socket, _ = await connect(owner, project)

    def change_twice():
        with transaction.atomic():
            patch_as(owner, project, edit("a", title="Rolled back"))
            transaction.set_rollback(True)
        patch_as(owner, project, edit("g1", title="Secret words"))

    await sync_to_async(change_twice)()
    assert await socket.receive_json_from(10) == {"topic": "plan", "revision": 2, "nodes": ["g1"]}
    await socket.disconnect()


async def test_outsiders_visitors_and_other_sites_are_refused(project, owner, outsider):
    for user, origin in [(outsider, "http://testserver"), (None, "http://testserver"), (owner, "http://testserver:9")]:
        socket, is_open = await connect(user, project, origin)
        assert not is_open
        await socket.disconnect()


async def test_an_open_socket_ends_with_the_membership(project, owner, viewer):
    socket, _ = await connect(viewer, project)
    await viewer.memberships.all().adelete()
    await sync_to_async(patch_as)(owner, project, edit("g1", title="New"))
    assert await socket.receive_output(10) == {"type": "websocket.close", "code": 4403}
    await socket.disconnect()
