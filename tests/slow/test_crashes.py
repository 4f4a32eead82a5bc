import threading
from contextlib import closing

import httpx2
import pytest

from tests.running import labmap_up, run_labmap, wait_for
from tests.samples import QUESTION
from tests.scripted import scripted_model

pytestmark = pytest.mark.slow


def test_a_run_goes_on_by_itself_after_kill_9_and_repeats_only_the_call_in_flight(home):
    killed = threading.Event()
    with scripted_model() as model:
        model.script["phases"] = lambda call: killed.wait(120) and model.least(call)
        with labmap_up(home, env=model.environment) as up:
            token = run_labmap(home, "adduser", "olga@example.org", "--token").stdout.splitlines()[-1]
            api = httpx2.Client(base_url=f"{up.url.rstrip('/')}/api/v1/", headers={"Authorization": f"Token {token}"})
            lab = api.post("labs/", json={"name": "Reef Lab"}).json()["id"]
            project = api.post(f"labs/{lab}/projects/", json={"question": QUESTION}).json()["id"]
            run = api.post(f"projects/{project}/runs/", json={"kind": "plan", "depth": "quick"}).json()["id"]
            wait_for(lambda: model.counts["phases"])
            up.kill_everything()
        killed.set()

        with closing(api), labmap_up(home, env=model.environment) as up:
            api.base_url = f"{up.url.rstrip('/')}/api/v1/"
            wait_for(lambda: api.get(f"runs/{run}/").json()["finished_at"])
            assert api.get(f"runs/{run}/").json()["status"] == "done"
            plan = api.get(f"projects/{project}/plan/").json()
    assert (plan["revision"], len(plan["nodes"])) == (11, 18)
    assert {name: model.counts[name] for name in ("gaps", "hypothesis", "phases")} == {
        "gaps": 1,
        "hypothesis": 2,
        "phases": 2,
    }
