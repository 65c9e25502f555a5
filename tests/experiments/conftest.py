import pytest

from tonedown.experiments.control import Control
from tonedown.store import Store


@pytest.fixture
def store(settings):
    store = Store.open(settings)
    yield store
    store.close()


@pytest.fixture
def control(store):
    return Control(store, "tester")
