import psutil
import pytest

from tonedown.serving.scratch import ScratchServer


class FragileServer(ScratchServer):
    @property
    def workers(self):
        return psutil.Process(self.process.pid).children()


@pytest.fixture(scope="module")
def own_server(request, tmp_path_factory):
    """A server for one module to mistreat, started with that module's ARGUMENTS."""
    arguments = getattr(request.module, "ARGUMENTS", ())
    with FragileServer(tmp_path_factory.mktemp("own"), *arguments) as server:
        yield server
