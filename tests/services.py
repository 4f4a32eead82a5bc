"""A pytest plugin that runs the tests against real PostgreSQL and Valkey in a throw-away home."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from config.home import Home
from config.stack import signals
from config.stack.environment import current_settings
from config.stack.errors import StackError
from config.stack.private import create_home
from config.stack.stores import start_stores
from config.stack.supervisor import Supervisor

CACHE = Path(__file__).resolve().parent.parent / ".cache"


def cached_home(root):
    """A new home whose programs and models are kept from one test run to the next."""
    home = Home(root.resolve())
    home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    for link in (home.programs, home.models):
        (CACHE / link.name).mkdir(parents=True, exist_ok=True)
        link.symlink_to(CACHE / link.name)
    return home


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """Wraps the hook in which pytest-django reads the settings."""
    for name in current_settings().keys() - {"LABMAP_TEST_DATA"}:
        del os.environ[name]

    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    stack.enter_context(signals.raising())
    home = cached_home(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="labmap-"))))
    try:
        create_home(home)
        variables = start_stores(stack.enter_context(Supervisor(home)), durable=False)
    except StackError as error:
        raise pytest.UsageError(str(error)) from error
    os.environ.update(variables, LABMAP_SOURCES="")
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI nothing may be missing, so a slow test that skips itself has failed."""
    report = yield
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and item.get_closest_marker("slow") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"A slow test may not be skipped in CI. {report.longrepr[-1]}"
    return report
