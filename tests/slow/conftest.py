import pytest

from config.stack.ports import free_port
from tests.services import cached_home


@pytest.fixture
def home(tmp_path):
    """An empty home, but for the programs and models that the test cache holds."""
    return cached_home(tmp_path / "home")


@pytest.fixture
def unused_endpoint():
    """Settings that spare a test the local model, when it asks the model nothing."""
    return {"OPENAI_BASE_URL": f"http://127.0.0.1:{free_port()}/v1", "LABMAP_MODEL": "unused"}
