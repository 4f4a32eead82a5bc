import os

import pytest

from config.stack.environment import current_settings
from config.stack.private import create_home
from tests.services import cached_home


@pytest.fixture
def home(tmp_path):
    home = cached_home(tmp_path / "a closed folder" / ("long " * 25))
    home.root.parent.chmod(0o700)
    create_home(home)
    return home


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    """A copy of the environment without the test run's own services, which a test may change."""
    settings = current_settings()
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if name not in settings})
