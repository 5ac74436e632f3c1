import pytest

from luciola.datasets.sources import openml, openml_client


@pytest.fixture
def server(server, monkeypatch):
    """Also runs OpenML's client in the test's process, since one of its own takes seconds to start.

    The slow tests in test_openml.py start the real one.
    """
    config = openml_client.import_package().config
    config.set_root_cache_directory(server.openml_cache)
    monkeypatch.setattr(config, "server", server.environment["LUCIOLA_OPENML_URL"])
    monkeypatch.setattr(config, "apikey", "")
    monkeypatch.setattr(openml, "_run_client", openml_client.carry_out)
    return server
