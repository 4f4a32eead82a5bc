import pytest

from retrieval.models import Library


@pytest.fixture
def library(db):
    return Library.objects.create(name="Library")
