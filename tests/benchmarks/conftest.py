from contextlib import closing

import httpx2
import pytest

from tests.running import labmap_up, run_labmap
from tests.scripted import scripted_model
from tests.services import cached_home


@pytest.fixture
def stack(tmp_path):
    """A running Labmap, with its scripted model as `.model` and a client of its REST API as `.api`."""
    home = cached_home(tmp_path / "home")
    with scripted_model() as model, labmap_up(home, env=model.environment) as up:
        token = run_labmap(home, "adduser", "olga@example.org", "--token").stdout.splitlines()[-1]
        headers = {"Authorization": f"Token {token}"}
        with closing(httpx2.Client(base_url=f"{up.url.rstrip('/')}/api/v1/", headers=headers, timeout=60)) as api:
            up.model, up.api = model, api
            yield up
