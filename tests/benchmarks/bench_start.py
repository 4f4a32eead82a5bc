import statistics

from config.stack.model.weights import STARTER
from tests.benchmarks.figures import show, timed
from tests.running import Labmap
from tests.services import cached_home


def bench_start(tmp_path):
    home, seconds = cached_home(tmp_path / "home"), []
    for _ in range(6):
        with Labmap(home, "up", env={"LABMAP_LOCAL_MODEL": STARTER.source}) as up:
            seconds.append(timed(up.wait_until_ready)[0])
    first, *warm = seconds
    show("Start that creates the database", f"{first:.1f} s")
    figure = f"{statistics.median(warm):.1f} s, worst {max(warm):.1f} s"
    show("Warm start with the local model, 5 times", figure, target="10 s", is_met=max(warm) < 10)
